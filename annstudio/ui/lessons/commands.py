"""Start, move through, answer and leave a lesson."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from annstudio.datasets.starter import starter_project
from annstudio.document.selection import Selection
from annstudio.document.stepper import Stride
from annstudio.engine.compiler import loader
from annstudio.engine.readiness import precision_of
from annstudio.model.exercise import Lock
from annstudio.model.progress import Progress
from annstudio.model.project import Project
from annstudio.teaching.lessons import Lesson, lesson_paths, load_lesson
from annstudio.teaching.locks import broken_locks
from annstudio.teaching.moves import Moves, made
from annstudio.ui.core.plugins import Action
from annstudio.ui.core.studio import Studio
from annstudio.ui.lessons.progress import first_unfinished, forget_progress, steps_left
from annstudio.ui.lessons.session import Session
from annstudio.ui.project_files.saving import when_safe
from annstudio.ui.stepping.stepping import Stepping

JOB = "lesson"
MOST_STEPS = 40


def lesson_entries(studio: Studio) -> list[Action]:
    lessons = [load_lesson(key) for key in lesson_paths()]
    parts = list(dict.fromkeys(lesson.part for lesson in lessons))
    return [
        Action(
            f"lessons.open.{lesson.key}",
            f"{place}. {lesson.title}{_progress_text(lesson)}",
            "",
            partial(start, key=lesson.key),
            group=parts.index(lesson.part),
        )
        for place, lesson in enumerate(lessons, 1)
    ]


def _progress_text(lesson: Lesson) -> str:
    count, left = len(lesson.steps), len(steps_left(lesson))
    return "" if left == count else f"  ({count - left} of {count} steps)" if left else "  (done)"


def start(studio: Studio, key: str | None = None) -> None:
    """At the first step that is still to do. Without a key, in the first lesson that has one."""
    lesson = load_lesson(key or first_unfinished())
    work = partial(lesson.ready_project, next(iter(steps_left(lesson)), 0))

    def show(project: Project) -> None:
        studio.leaving.emit()
        if _is_practice(studio):
            studio.pause()
            studio.set_view(selection=Selection(), axes=(), fixed_inputs={})
            with studio.acting() as document:
                document.start_new("Start a lesson", project)
        else:
            when_safe(studio, lambda: studio.open(project))

    studio.pause()
    studio.jobs.start(JOB, work, show, label="Getting the lesson ready")


def _is_practice(studio: Studio) -> bool:
    """Nothing here is the user's own making and no file is at stake, so Undo is safety enough."""
    session, project = studio.shared(Session), studio.project
    if studio.document.path is not None:
        return False
    if session.lesson or project is session.left_behind:
        return True
    return not project.experiments and not broken_locks((Lock.ROWS, Lock.NETWORK), starter_project(), project)


def _swap(studio: Studio, label: str, project: Project) -> None:
    studio.pause()
    if project.table is not studio.project.table:
        studio.set_view(selection=Selection(), axes=(), fixed_inputs={})
    studio.edit(label, lambda _: project, brings_run=True)


def _work_on(studio: Studio, work: Callable[[Project, Progress], Project], then: Callable[[Project], object]) -> None:
    studio.pause()
    origin = studio.project

    def done(project: Project) -> None:
        if studio.project.exercise is origin.exercise:
            then(project)

    studio.jobs.start(JOB, partial(work, origin), done, label="Working on the lesson")


def go_to(studio: Studio, number: int) -> None:
    """The next step goes on from the student's own work, if that is finished. Any other starts from the lesson's."""
    session = studio.shared(Session)
    if (lesson := session.lesson) is None or session.exercise is None:
        return
    goes_on = session.is_done and number == session.exercise.step + 1

    def work(project: Project, on_progress: Progress) -> Project:
        return lesson.begin(number, project, on_progress) if goes_on else lesson.ready_project(number, on_progress)

    _work_on(studio, work, partial(_swap, studio, f"Go to step {number + 1}"))


def advance(studio: Studio) -> None:
    session, keys = studio.shared(Session), list(lesson_paths())
    if session.lesson is None or session.exercise is None:
        return
    if session.exercise.step + 1 < len(session.lesson.steps):
        go_to(studio, session.exercise.step + 1)
    elif later := keys[keys.index(session.lesson.key) + 1 :]:
        start(studio, later[0])
    else:
        leave(studio)


def apply_answer(studio: Studio) -> None:
    """From the step's ready project, so that it works whatever has been tried since."""
    session = studio.shared(Session)
    if (lesson := session.lesson) is None or (exercise := session.exercise) is None:
        return
    moves = lesson.steps[exercise.step].solve

    def work(project: Project, on_progress: Progress) -> Project:
        if "step" in moves:
            loader.prepare(precision_of(project), on_progress)
        if moves.keys() <= {"choose", "view"}:
            return project
        return made(lesson.ready_project(exercise.step, on_progress), moves, on_progress)

    def show(project: Project) -> None:
        studio.edit("Apply the answer", lambda _: project, brings_run=True)
        _act(studio, moves)

    _work_on(studio, work, show)


def _act(studio: Studio, moves: Moves) -> None:
    """The moves that are made in the window."""
    session, view = studio.shared(Session), moves.get("view", {})
    if "row" in view:
        studio.select(rows=[view["row"] - 1])
    if "marked_rows" in view:
        studio.set_view(marked_rows=frozenset(row - 1 for row in view["marked_rows"]))
    if "thresholds" in view:
        studio.set_view(thresholds=view["thresholds"])
    if "choose" in moves:
        session.choose(moves["choose"])
    if moves.get("play"):
        studio.play()
    if "command" in moves:
        studio.trigger(moves["command"])
    stride = Stride.PHASE if studio.project.settings.rule.record.follows_slope else Stride.ROW
    for _ in range(MOST_STEPS if moves.get("step") else 0):
        if not session.is_done:
            studio.shared(Stepping).forward(stride)


def leave(studio: Studio) -> None:
    """The network stays, to go on with."""
    studio.jobs.cancel(JOB)
    studio.edit("Leave the lesson", lambda project: replace(project, exercise=None))
    studio.shared(Session).left_behind = studio.project
    studio.say("All the controls are back, and nothing is locked.")


def forget(studio: Studio) -> None:
    forget_progress()
    studio.shared(Session).changed.emit()
    studio.say("Every lesson will start from its first step.")
