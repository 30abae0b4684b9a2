"""The status line: where the run stands and why it stopped, and the progress of background work."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from annstudio.document.document import Document
from annstudio.model.numbers import tidy_text
from annstudio.model.project import Project
from annstudio.model.run import StopReason
from annstudio.model.settings import StopRule
from annstudio.model.words import counted
from annstudio.ui.core.studio import Studio
from annstudio.ui.widgets.basics import LiveLabel, button, column, frame, label, row
from annstudio.ui.widgets.panel import Panel

LOADING_POLL_MILLISECONDS = 100


def _tolerance_text(project: Project) -> str:
    """In the table's own units, where the targets share a scale."""
    scales = {1.0 if target.classes else abs(target.scale) for target in project.encoding.targets}
    if len(scales) != 1:
        return f"every output is within {project.settings.tolerance:g} of its scaled target"
    return f"every output is within {tidy_text(project.settings.tolerance * scales.pop())} of its target"


def run_status(document: Document) -> str:
    run, settings = document.project.run, document.project.settings
    where = f"row {run.row:,} of epoch {run.epoch + 1:,}" if run.row else f"epoch {run.epoch:,}"
    if document.is_running:
        return "Training. You can change the settings, the network and the data while it runs."
    if document.is_rewound:
        return f"Looking back at {where}. Play goes on from here; drag the marker to the end to return."
    if run.stopped is None:
        if run.has_begun:
            return f"Paused at {where}. Drag the marker on the error plot to rewind."
        graph = document.project.graph
        return "Ready. Press Play to train." if graph.inputs and graph.outputs else "Add an input and an output."
    solved = _tolerance_text(document.project)
    if settings.stop is StopRule.ERROR:
        solved = f"the error is under {settings.goal:g}"
    return {
        StopReason.SOLVED: f"Solved after {counted(run.epoch, 'epoch')}: {solved}.",
        StopReason.LIMIT: f"Stopped at the limit of {counted(run.epoch, 'epoch')}. Play goes on from here.",
        StopReason.EARLY: f"Stopped early at {where}: nothing beat epoch {run.best_epoch:,}, whose weights are restored.",  # noqa: E501
        StopReason.CYCLE: f"Stopped at {where}: the weights repeat, so the perceptron rule will never solve these rows.",  # noqa: E501
        StopReason.DIVERGED: f"Diverged at {where}. The last finite weights are kept: reset and try a lower rate.",
    }[run.stopped]


class StatusLine(Panel):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._text = LiveLabel("Ready", name="status")
        self._summary = label(look="muted", name="summary")
        self._task = label(look="muted", name="task")
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._bar.setFixedWidth(140)
        self._bar.setAccessibleName("Progress")
        self._progress = QWidget()
        self._progress.setLayout(row(self._task, self._bar, button("Cancel", self._cancel, name="cancel", look="link")))
        self._progress.hide()
        layout = row(self._text, self._progress, self._summary, spacing=16, margins=(14, 3))
        layout.setStretch(0, 1)
        self._summary.setMinimumHeight(20)
        self.setLayout(column(frame("status", layout)))
        self._loading = QTimer(self, singleShot=True, interval=LOADING_POLL_MILLISECONDS)
        self._loading.timeout.connect(self._show_progress)
        studio.jobs.progressed.connect(self._show_progress)

    def refresh(self) -> None:
        project = self.studio.project
        self._text.setText(self.studio.remark or run_status(self.studio.document))
        if self.differs("summary", project.graph, project.settings.seed):
            self._summary.setText(
                f"{counted(int(project.graph.present.sum()), 'weight')} · seed {project.settings.seed}"
            )
        if self.studio.document.preparing is not None and not self._loading.isActive():
            self._loading.start()
        elif self._progress.isVisible():
            self._show_progress()

    def _show_progress(self) -> None:
        tasks = [(job.label, job.fraction) for job in self.studio.jobs.labelled.values()]
        if (preparing := self.studio.document.preparing) is not None:
            tasks.append(("Preparing the engine", preparing))
            self._loading.start()
        self._progress.setVisible(bool(tasks))
        if tasks:
            self._task.setText(tasks[0][0])
            self._bar.setValue(round(1000 * tasks[0][1]))

    def _cancel(self) -> None:
        if key := next(iter(self.studio.jobs.labelled), None):
            self.studio.jobs.cancel(key)
        else:
            self.studio.pause()
