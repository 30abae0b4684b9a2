"""Follows the open project's exercise or lesson step: puts controls away, and notices when goals are met."""

import time
from functools import partial

from PySide6.QtCore import QObject, Signal

from annstudio.model.errors import StudioError
from annstudio.model.exercise import Exercise, Lock
from annstudio.model.progress import Progress, silent
from annstudio.model.project import Project
from annstudio.teaching.goals import Value, Verdict, judge
from annstudio.teaching.lessons import Lesson, Step, lesson_paths, load_lesson
from annstudio.ui.core.plugins import Area, Panels
from annstudio.ui.core.studio import Studio
from annstudio.ui.lessons.progress import remember_step
from annstudio.ui.stepping.stepping import Stepping

JUDGING = "lesson.goals"
MOST_WORK_AT_ONCE = 300_000
SECONDS_BETWEEN_VERDICTS = 0.25
FIELDS = ("pace", "rule", "rate", "momentum", "optimizer", "batch", "more", "palette", "datasets", "add_rows")
ALWAYS_SHOWN = ("studio", "data", "network", "error", "boundary", "lesson", "weights")
PUT_AWAY_BY_LOCK = {Lock.ROWS: ("datasets", "formula", "add_rows"), Lock.NETWORK: ("palette",)}


class Session(QObject):
    changed = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._studio = studio
        self.exercise: Exercise | None = None
        self.lesson: Lesson | None = None
        self.verdicts: list[Verdict] = []
        self.problem = ""
        """Why the goals cannot be judged."""
        self.is_done = False
        """A step stays done once it has been."""
        self.choice = 0
        self.is_tab_showing = False
        self.left_behind: Project | None = None
        """The project as it was when a lesson was left."""
        self._judged: tuple[Project, dict[str, Value]] | None = None
        self._next_verdict, self._is_entering = 0.0, False
        self._users_notation: bool | None = None
        studio.changed.connect(self._follow)
        studio.opened.connect(self._enter)

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.exercise.step] if self.lesson and self.exercise else None

    def choose(self, choice: int) -> None:
        self.choice = choice
        self._follow()
        self.changed.emit()

    def set_tab_showing(self, showing: bool) -> None:
        self.is_tab_showing = showing
        self.changed.emit()

    def _enter(self) -> None:
        studio, before = self._studio, self.exercise
        exercise = self.exercise = studio.project.exercise
        if exercise is None and before is None:
            return
        lesson = load_lesson(exercise.lesson) if exercise and exercise.lesson in lesson_paths() else None
        self.lesson = lesson if lesson and exercise and 0 <= exercise.step < len(lesson.steps) else None
        self.verdicts, self.problem, self.is_done, self.choice, self._judged = [], "", False, 0, None
        studio.jobs.cancel(JUDGING)
        # The window passes through states on its way to the step's own, and none of them may count.
        self._is_entering = True
        studio.set_view(hidden_controls=self._put_away(), thresholds=self._notation())
        if step := self.step:
            studio.reveal(step.output)
        if exercise:
            studio.reveal("lesson")
        self._is_entering = False
        self.changed.emit()
        self._follow()

    def _notation(self) -> bool:
        """A lesson's own while it is open, and the user's again afterwards."""
        users = self._studio.view.thresholds if self._users_notation is None else self._users_notation
        self._users_notation = users if self.lesson else None
        return self.lesson.thresholds if self.lesson else users

    def _put_away(self) -> frozenset[str]:
        if self.lesson:
            panels = (panel.id for panel in self._studio.shared(Panels).specs if panel.area is not Area.INSPECTOR)
            return frozenset({*FIELDS, *panels} - {*ALWAYS_SHOWN, *self.lesson.show})
        locks = self.exercise.locks if self.exercise else ()
        return frozenset(name for lock in locks for name in PUT_AWAY_BY_LOCK.get(lock, ()))

    def _follow(self) -> None:
        studio, project = self._studio, self._studio.project
        if project.exercise is not self.exercise:
            self._enter()
        if (exercise := self.exercise) is None or self.is_done or self._is_entering:
            return
        running = studio.document.is_running
        if running and (self.lesson or time.monotonic() < self._next_verdict or studio.jobs.is_busy(JUDGING)):
            return
        view = self._view() if self.lesson else {}
        if self._judged and self._judged[0] is project and self._judged[1] == view:
            return
        self._judged, self._next_verdict = (project, view), time.monotonic() + SECONDS_BETWEEN_VERDICTS
        work = partial(_verdicts, exercise, project, view)
        if project.table.row_count * project.graph.size <= MOST_WORK_AT_ONCE:
            studio.jobs.cancel(JUDGING)
            self._take(work(silent))
        else:
            studio.jobs.start(JUDGING, work, self._take)

    def _view(self) -> dict[str, Value]:
        """What lessons may ask about the window."""
        view, step_state = self._studio.view, self._studio.shared(Stepping).step_state
        return {
            "choice": self.choice,
            "row": None if view.selection.row is None else view.selection.row + 1,
            "thresholds": view.thresholds,
            "marked_rows": len(view.marked_rows),
            "phase": step_state.phase.name.lower() if step_state.traces else "",
        }

    def _take(self, outcome: tuple[list[Verdict], str]) -> None:
        self.verdicts, self.problem = outcome
        if self.lesson and self.exercise and self.verdicts and all(verdict.met for verdict in self.verdicts):
            self.is_done = True
            remember_step(self.lesson.key, self.exercise.step)
            step = self.lesson.steps[self.exercise.step]
            # What is said next may be about one row.
            if row := step.solve.get("view", {}).get("row"):
                self._studio.select(rows=[row - 1])
            if step.then:
                self._studio.reveal(step.then)
        self.changed.emit()


def _verdicts(
    exercise: Exercise, project: Project, view: dict[str, Value], on_progress: Progress
) -> tuple[list[Verdict], str]:
    try:
        return judge(exercise, project, view, on_progress), ""
    except StudioError as problem:
        return [], str(problem)
