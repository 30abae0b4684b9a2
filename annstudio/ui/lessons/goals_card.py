"""An exercise: the teacher's instructions, and the goals ticking off."""

from dataclasses import replace

from PySide6.QtWidgets import QLabel, QWidget

from annstudio.model.exercise import Exercise
from annstudio.model.words import counted, listed
from annstudio.teaching.goals import Verdict, goal_text, value_text
from annstudio.teaching.locks import LOCKED
from annstudio.ui.actions.registry import Actions
from annstudio.ui.core.studio import Studio
from annstudio.ui.lessons.parts import scrolling, tick
from annstudio.ui.lessons.session import Session
from annstudio.ui.widgets.basics import STRETCH, LiveLabel, button, column, holding, label, row, show_text
from annstudio.ui.widgets.panel import Panel

AT_MARKING = "checked at marking"
MOST_GOALS = 40


class GoalLine(QWidget):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.tick: QLabel = label(name=f"goal.{number}.tick")
        self.text = label(name=f"goal.{number}.text", wrap=True)
        self.value = LiveLabel("0.00000", "caption", name=f"goal.{number}.value", align_right=True)
        self.setLayout(row(self.tick, self.text, self.value, spacing=6, stretch=(0, 1)))


class GoalsCard(Panel):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._session = studio.shared(Session)
        self._title = label(look="strong", name="exercise.title", wrap=True)
        self._instructions = label(name="exercise.instructions", wrap=True, selectable=True)
        self._locks = label(look="caption", name="exercise.locks", wrap=True)
        self._summary = label(name="exercise.summary", wrap=True)
        self._lines: list[GoalLine] = []
        self._goals = column(spacing=3)
        self._remove = button(
            "Remove", self._remove_exercise, name="exercise.remove", look="link", tip="Make this a plain project again"
        )
        mark = studio.shared(Actions).button("lessons.mark", "Mark…", look="link")
        self._teachers = holding(row(mark, self._remove, STRETCH, spacing=12))
        words = column(self._title, self._instructions, self._locks, self._teachers, STRETCH, spacing=4)
        goals = scrolling(column(self._summary, self._goals, STRETCH, spacing=4), "exercise.goals")
        self.setLayout(row(scrolling(words, "exercise.words"), goals, spacing=16, margins=(0, 4), stretch=(2, 3)))
        self._session.changed.connect(self._follow)

    def refresh(self) -> None:
        session, theme = self._session, self.studio.theme
        if (exercise := session.exercise) is None:
            return
        if self.differs("exercise", exercise):
            self._show_exercise(exercise)
        if not self.differs("verdicts", session.verdicts, session.problem, theme):
            return
        verdicts = session.verdicts or [Verdict(goal, None, False) for goal in exercise.goals]
        for line, verdict in zip(self._lines, verdicts, strict=False):
            line.tick.setPixmap(tick(theme, verdict.met))
            line.tick.setAccessibleName({True: "Met", False: "Not met", None: "Not known"}[verdict.met])
            line.value.setText(value_text(verdict.goal, verdict.value))
        known = [verdict.met for verdict in verdicts if verdict.met is not None]
        summary = f"{sum(known)} of {counted(len(known), 'goal')} met" if known else "Goals"
        if (complete := bool(known) and all(known)) and not exercise.is_teachers:
            summary += ". Save the project to hand it in."
        look = "bad" if session.problem else "good" if complete else "strong"
        show_text(self._summary, session.problem or summary, look)

    def _show_exercise(self, exercise: Exercise) -> None:
        self._title.setText(exercise.title + (" (teacher’s copy)" if exercise.is_teachers else ""))
        self._instructions.setText(exercise.instructions)
        self._instructions.setVisible(bool(exercise.instructions))
        self._locks.setText(f"Locked: {listed((LOCKED[lock] for lock in exercise.locks), len(LOCKED))}.")
        self._locks.setVisible(bool(exercise.locks))
        self._teachers.setVisible(exercise.is_teachers)
        for number in range(len(self._lines), min(len(exercise.goals), MOST_GOALS)):
            self._lines.append(GoalLine(number + 1))
            self._goals.addWidget(self._lines[-1])
        for number, line in enumerate(self._lines):
            line.setVisible(number < len(exercise.goals))
        for line, goal in zip(self._lines, exercise.goals, strict=False):
            later = goal.withheld and not exercise.is_teachers
            line.text.setText(goal_text(goal, exercise) + (f": {AT_MARKING}" if later else ""))
            line.value.setHidden(later)

    def _remove_exercise(self) -> None:
        self.studio.edit("Remove the exercise", lambda project: replace(project, exercise=None))
