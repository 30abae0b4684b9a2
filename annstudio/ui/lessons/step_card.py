"""One step of a lesson: what to know, what to do, and a hint or the answer on request."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QPushButton

from annstudio.teaching.lessons import Lesson, Step, lesson_paths
from annstudio.ui.actions.registry import Actions
from annstudio.ui.core.studio import Studio
from annstudio.ui.lessons.commands import apply_answer, go_to
from annstudio.ui.lessons.parts import Picture, scrolling, tick
from annstudio.ui.lessons.progress import done_steps
from annstudio.ui.lessons.session import Session
from annstudio.ui.widgets.basics import STRETCH, button, column, label, literal, row, set_look, tooltip
from annstudio.ui.widgets.controls import switch
from annstudio.ui.widgets.panel import Panel

ROOMY_WIDTH, ROOMY_HEIGHT, ROOMY_TEXT = 720, 200, 16


def next_text(session: Session) -> str:
    assert session.lesson is not None
    if session.step is not session.lesson.steps[-1]:
        return "Next" if session.is_done else "Skip"
    return "Finish" if session.lesson.key == list(lesson_paths())[-1] else "Next lesson"


class StepCard(Panel):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._session = studio.shared(Session)
        self._help = ""
        """Which of `hint` and `answer` stands in place of the step's text."""
        self._title = label(look="strong", name="lesson.title")
        self._title.setMinimumWidth(1)
        self._dots: list[QPushButton] = []
        self._choices: list[QPushButton] = []
        self._dot_row, self._choice_row = row(spacing=0), row(spacing=6)
        self._helps = {
            kind: switch(kind.capitalize(), partial(self._toggle, kind), f"lesson.{kind}", "")
            for kind in ("hint", "answer")
        }
        self._next = studio.shared(Actions).button("lessons.next")
        self._leave = studio.shared(Actions).button("lessons.leave", "", "flat")
        self._text = label(name="lesson.text", wrap=True)
        self._task = label(look="strong", name="lesson.task", wrap=True)
        self._apply = button("Do it for me", partial(apply_answer, studio), name="lesson.apply", look="link")
        self._tick, self._picture = label(name="lesson.tick"), Picture()
        task = row(self._tick, self._task, self._apply, spacing=6, stretch=(0, 1))
        task.setAlignment(self._tick, Qt.AlignmentFlag.AlignTop)
        self._words = scrolling(
            column(self._text, task, row(self._choice_row, STRETCH), STRETCH, spacing=5), "lesson.words"
        )
        body = row(self._words, self._picture, spacing=10, stretch=(3, 2))
        header = row(self._title, self._dot_row, STRETCH, *self._helps.values(), self._next, self._leave, spacing=6)
        self.setLayout(column(header, body, spacing=2))
        self._session.changed.connect(self._follow)

    def refresh(self) -> None:
        session, theme = self._session, self.studio.theme
        if (lesson := session.lesson) is None or (step := session.step) is None:
            return
        if self.differs("stage", session.exercise, session.is_done, session.choice):
            self._help = "hint" if session.choice and not session.is_done else ""
        if self.differs("step", step, theme):
            self._title.setText(lesson.title)
            self._task.setText(step.task)
            self._picture.show_drawing(step.picture, theme)
            self._leave.setIcon(theme.icon("close"))
            self._fit_words()
        if self.differs("state", step, theme, session.is_done, session.choice, self._help):
            self._show_state(step)
            self._show_dots(lesson, step)
            self._show_choices(step)
            self._fit_choices()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_words()
        self._fit_choices()

    def _fit_words(self) -> None:
        """Larger where the card is roomy: it is there to be read."""
        zoom = self.studio.theme.zoom
        is_roomy = self.width() >= ROOMY_WIDTH * zoom and self.height() >= ROOMY_HEIGHT * zoom
        sheet = f"font-size: {round(ROOMY_TEXT * zoom)}px;" if is_roomy else ""
        for words in (self._text, self._task):
            if words.styleSheet() != sheet:
                words.setStyleSheet(sheet)

    def _fit_choices(self) -> None:
        """Side by side where there is room."""
        shown = [choice for choice in self._choices if not choice.isHidden()]
        fits = sum(choice.sizeHint().width() + self._choice_row.spacing() for choice in shown) <= self.width()
        self._choice_row.setDirection(QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom)

    def _show_state(self, step: Step) -> None:
        done, wrong = self._session.is_done, "Not quite. " if self._session.choice and not self._session.is_done else ""
        texts = {"hint": f"{wrong or 'Hint: '}{step.hint}", "answer": f"Answer: {step.answer}"}
        self._text.setText(texts.get(self._help, step.after if done else step.text))
        for kind, made in self._helps.items():
            made.setChecked(kind == self._help)
        self._apply.setVisible(self._help == "answer" and not done)
        self._tick.setPixmap(tick(self.studio.theme, done))
        self._tick.setAccessibleName("Done" if done else "To do")
        set_look(self._task, "good" if done else "strong")
        self._next.setText(next_text(self._session))
        set_look(self._next, "primary" if done else "")
        self._words.verticalScrollBar().setValue(0)

    def _show_dots(self, lesson: Lesson, current: Step) -> None:
        done = done_steps(lesson.key)
        for number in range(len(self._dots), len(lesson.steps)):
            dot = button("", partial(go_to, self.studio, number), name=f"lesson.step.{number + 1}", look="link")
            self._dots.append(dot)
            self._dot_row.addWidget(dot)
        for number, dot in enumerate(self._dots):
            dot.setVisible(number < len(lesson.steps))
            if number < len(lesson.steps):
                step = lesson.steps[number]
                dot.setIcon(tick(self.studio.theme, number in done, current=step is current))
                dot.setAccessibleName(f"Step {number + 1}{', done' if number in done else ''}")
                dot.setToolTip(tooltip(f"{'Start again' if step is current else f'Step {number + 1}'}: {step.task}"))

    def _show_choices(self, step: Step) -> None:
        for number in range(len(self._choices) + 1, len(step.choices) + 1):
            choice = button("", partial(self._choose, number), name=f"lesson.choice.{number}")
            choice.setCheckable(True)
            self._choices.append(choice)
            self._choice_row.addWidget(choice)
        for number, choice in enumerate(self._choices, 1):
            choice.setVisible(number <= len(step.choices))
            choice.setChecked(number == self._session.choice)
            if number <= len(step.choices):
                choice.setText(literal(step.choices[number - 1]))
                choice.setAccessibleName(step.choices[number - 1])
                choice.setEnabled(not self._session.is_done or number == self._session.choice)

    def _choose(self, number: int) -> None:
        self._session.choose(number)
        self._choices[number - 1].setChecked(True)

    def _toggle(self, kind: str) -> None:
        self._help = "" if self._help == kind else kind
        self.refresh()
