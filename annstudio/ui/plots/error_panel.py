"""The Error card: the curves, the error of the moment, and the marker that rewinds."""

import numpy as np
from PySide6.QtCore import Qt

from annstudio.analysis.scores.by_target import chief_part
from annstudio.engine.metrics import Evaluation
from annstudio.model.data.table import Split
from annstudio.text.scores import Headline, error_text, headline, loss_formula
from annstudio.ui.core.memo import Lagging, Memo
from annstudio.ui.core.studio import Studio
from annstudio.ui.plots.error_plot import ErrorPlot, Marker
from annstudio.ui.plots.kept_runs import KeptRuns, restore_best
from annstudio.ui.plots.rewinding import Rewinder
from annstudio.ui.widgets.basics import LiveLabel, button, column, label, row
from annstudio.ui.widgets.chart import panel_chart
from annstudio.ui.widgets.controls import switch
from annstudio.ui.widgets.panel import Panel

BEST_REACH_PIXELS = 10
MANY_ROWS = 100_000


def _training_error(evaluation: Evaluation) -> float | None:
    with np.errstate(over="ignore"):
        score = evaluation.score(Split.TRAIN)
    return score.error if score else None


class ErrorPanel(Panel):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.plot, self._rewinder = ErrorPlot(), Rewinder(studio)
        self.chart = panel_chart(studio, "error.chart", "The error by epoch. Arrow keys rewind.", "error")
        self.chart.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._formula = LiveLabel("mean", "muted", name="error.formula")
        self._value = LiveLabel("0.000000", "strong", name="error.value", align_right=True)
        self._held_out = LiveLabel("x", "strong", name="error.headline", align_right=True)
        self._log = switch(
            "log", self.refresh, "error.log", "A logarithmic axis shows small errors as clearly as large"
        )
        self._log.setChecked(True)
        self._runs = button(
            "", self._show_runs, name="error.runs", look="flat", tip="Pin and name runs to compare them"
        )
        self._score: Lagging[float | None] = Lagging(studio, "error")
        self._headline: Lagging[Headline | None] = Lagging(studio, "headline")
        self._part: Memo[Split] = Memo()
        tools = row(self._log, self._runs, spacing=0)
        header = row(label("Error", "title"), self._formula, self._held_out, self._value, tools, stretch=(0, 1, 1))
        self.setLayout(column(header, self.chart, spacing=1))
        self.chart.explain = self._explain
        self.chart.pressed.connect(self._press)
        self.chart.dragged.connect(lambda x, _: self._rewinder.go_to(round(x)))
        self.chart.clicked.connect(self._click)
        self.chart.hovered.connect(self._hover)
        self.chart.stepped.connect(self._step)

    def refresh(self) -> None:
        present, theme, log = self.studio.document.present, self.studio.theme, self._log.isChecked()
        if self.differs("theme", theme):
            self._runs.setIcon(theme.icon("pin", theme.muted))
        epoch = self._rewinder.epoch
        marker = Marker(epoch, self._error_at(epoch))
        caption = self._show_figures("" if marker.error is None else error_text(marker.error))
        runs = (present.run, present.previous_run, present.pinned_runs)
        if self.differs("drawn", *runs, present.encoding, theme, log, epoch, marker.error, caption):
            self.plot.draw(self.chart, present, theme, log=log, marker=marker, caption=caption)

    def _show_figures(self, error: str) -> str:
        """The score on held-out rows takes the top. The training error then goes in the caption, which is returned."""
        project, evaluation = self.studio.project, self.studio.evaluation
        holds_out = self._part.of(lambda: chief_part(project.table), project.table) is not Split.TRAIN
        holds_out |= bool(evaluation and evaluation.folded)
        self._formula.setText(formula := loss_formula(project))
        self._value.setText(error)
        for part, is_shown in (
            (self._formula, not holds_out),
            (self._value, not holds_out),
            (self._held_out, holds_out),
        ):
            part.setVisible(is_shown)
        chief = None
        if holds_out and evaluation:
            subject, heavy = (project.table, project.encoding), project.table.row_count > MANY_ROWS
            chief = self._headline.of(lambda: headline(evaluation), subject, (evaluation,), heavy=heavy)
        self._held_out.setText(chief.line if chief else "")
        return f"training {error}: {formula}" if holds_out and error else ""

    def _error_at(self, epoch: int) -> float | None:
        """At rest it is measured afresh, so that an edit shows at once. Otherwise the curve has it."""
        project, document = self.studio.project, self.studio.document
        if epoch == project.run.epoch and not document.is_running:
            evaluation = self.studio.evaluation
            if evaluation and evaluation.project.weights is project.weights:
                heavy = project.table.row_count > MANY_ROWS
                return self._score.of(lambda: _training_error(evaluation), (evaluation,), (), heavy=heavy)
        curve = document.present.run.curve
        return float(np.interp(epoch, curve.epochs, curve.train)) if len(curve.epochs) else None

    def _is_on_best(self, x: float, y: float) -> bool:
        if (best := self.plot.best) is None:
            return False
        pixel = self.chart.point(x, y)
        near = (pixel - self.chart.point(best.x, best.y)).manhattanLength() <= BEST_REACH_PIXELS
        return near or best.box(self.chart.frame).contains(pixel)

    def _press(self, x: float, y: float) -> None:
        if not self._is_on_best(x, y) and self.chart.frame.rect.adjusted(-8, -8, 8, 0).contains(self.chart.point(x, y)):
            self._rewinder.go_to(round(x))

    def _step(self, right: int, up: int) -> None:
        if right:
            self._rewinder.go_to(self._rewinder.epoch + right)

    def _click(self, x: float, y: float) -> None:
        if self._is_on_best(x, y):
            restore_best(self.studio)

    def _hover(self, x: float, y: float) -> None:
        plain = (
            Qt.CursorShape.SplitHCursor if self.studio.document.present.run.has_begun else Qt.CursorShape.ArrowCursor
        )
        self.chart.setCursor(Qt.CursorShape.PointingHandCursor if self._is_on_best(x, y) else plain)

    def _explain(self, x: float, y: float) -> str:
        if self._is_on_best(x, y):
            return "The validation error was lowest here. Click to restore the weights of this epoch."
        has_begun = self.studio.document.present.run.has_begun
        return "Drag along the curve, or use the arrow keys, to rewind the whole window." if has_begun else ""

    def _show_runs(self) -> None:
        KeptRuns(self.studio).open_at(self._runs)
