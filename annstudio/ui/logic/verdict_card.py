"""The card under the table that says whether one unit is enough."""

from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSizePolicy

from annstudio.analysis.logic.problem import problems_of
from annstudio.analysis.logic.separability import decide
from annstudio.model.errors import LimitError, StudioError
from annstudio.model.progress import Progress
from annstudio.model.project import Project
from annstudio.ui.core.studio import Studio
from annstudio.ui.logic.verdict import Verdict
from annstudio.ui.widgets.basics import STRETCH, button, column, frame, label, row
from annstudio.ui.widgets.panel import Panel

JOB = "logic.verdict"
MOST_INPUTS_UNASKED = 20
MOST_CELLS_UNASKED = 2_000_000
CELLS_WITHOUT_A_WAIT = 20_000


def _verdict(project: Project, on_progress: Progress) -> Verdict:
    problems = problems_of(project.table, project.encoding)
    return Verdict(problems, [decide(problem.points, problem.truths, on_progress) for problem in problems])


class VerdictCard(Panel):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._verdict: Verdict | None = None
        self._sheet: Panel | None = None
        self._reopen = False
        self._text = label(name="verdict.text", wrap=True)
        self._text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._why = button("Show why", self._toggle_proof, name="verdict.why", look="link", tip="Show the proof")
        tip = "Replace the network with one unit that gets every row right"
        self._apply = button("Use these weights", self._use_weights, name="verdict.apply", look="link", tip=tip)
        self._check = button("Check", partial(self._decide, "Checking separability"), name="verdict.check", look="link")
        links = row(self._why, self._apply, self._check, STRETCH, spacing=10)
        self._card = frame("well", column(self._text, links, spacing=0, margins=(9, 6, 6, 4)))
        self.setLayout(column(self._card))
        self._show("")

    @property
    def _proof_is_open(self) -> bool:
        return self._sheet is not None and self._sheet.isVisible()

    def refresh(self) -> None:
        project = self.studio.project
        if not self.differs("table", project.table, project.encoding):
            return
        self._verdict, self._reopen = None, self._reopen or self._proof_is_open
        self._close_proof()
        self.studio.jobs.cancel(JOB)
        inputs, targets = len(project.encoding.inputs), project.encoding.targets
        cells = inputs * project.table.row_count * len(targets)
        if not cells or any(len(target.classes) > 2 for target in targets):
            self._show("")
        elif inputs > MOST_INPUTS_UNASKED or cells > MOST_CELLS_UNASKED:
            self._show("Is one unit enough for this table?" if project.encoding.classifies else "", offer_check=True)
        else:
            # On a small table the new verdict follows within a frame or two, and the card should not blink.
            if cells > CELLS_WITHOUT_A_WAIT:
                self._show("Checking whether one unit is enough…" if project.encoding.classifies else "")
            self._decide()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._close_proof()

    def _decide(self, label: str = "") -> None:
        project = self.studio.project
        self.studio.jobs.start(JOB, partial(_verdict, project), self._take, label=label, refused=self._give_up)

    def _take(self, verdict: Verdict) -> None:
        reopen = self._reopen and self.isVisible()
        self._verdict = verdict if any(len(problem.rows) for problem in verdict.problems) else None
        self._show(verdict.text if self._verdict else "")
        if reopen:
            self._toggle_proof()

    def _give_up(self, problem: StudioError) -> None:
        self._show(str(problem) if isinstance(problem, LimitError) else "")

    def _show(self, text: str, *, offer_check: bool = False) -> None:
        self._reopen = False
        self._text.setText(text)
        self._why.setVisible(self._verdict is not None)
        self._apply.setVisible(self._verdict is not None and self._verdict.obstacle is None)
        self._check.setVisible(offer_check)
        self._card.setVisible(bool(text))

    def _toggle_proof(self) -> None:
        was_open = self._proof_is_open
        self._close_proof()
        if self._verdict is not None and not was_open:
            from annstudio.ui.logic.proof_sheet import ProofSheet

            self._sheet = sheet = ProofSheet(self.studio, self._verdict, self._card)
            if self._why.hasFocus():
                sheet.setFocus()

    def _close_proof(self) -> None:
        sheet, self._sheet = self._sheet, None
        if sheet is not None:
            sheet.hide()
            sheet.deleteLater()

    def _use_weights(self) -> None:
        if self._verdict is not None:
            from annstudio.analysis.logic.networks import Form
            from annstudio.ui.logic.commands import build

            build(self.studio, Form.UNIT, proofs=self._verdict.proofs)
