"""The Lessons menu and the Lesson tab."""

from annstudio.ui.actions.record import Action
from annstudio.ui.core.plugins import Area, Lazy, PanelSpec, Plugin
from annstudio.ui.core.studio import Studio


def in_lesson(studio: Studio) -> bool:
    return bool(studio.project.exercise and studio.project.exercise.lesson)


def may_set_exercise(studio: Studio) -> bool:
    exercise = studio.project.exercise
    return exercise is None or exercise.is_teachers or bool(exercise.lesson)


PLUGIN = Plugin(
    actions=(
        Action("lessons.all", "Start a lesson", "Lessons", group=10, entries=Lazy("lessons.commands:lesson_entries")),
        Action(
            "lessons.continue",
            "Continue the course",
            "Lessons",
            Lazy("lessons.commands:start"),
            group=10,
            tip="Open the first lesson that has a step left to do",
        ),
        Action(
            "lessons.next",
            "Next step",
            "Lessons",
            Lazy("lessons.commands:advance"),
            "F9",
            group=20,
            enabled=in_lesson,
        ),
        Action(
            "lessons.leave",
            "Leave the lesson",
            "Lessons",
            Lazy("lessons.commands:leave"),
            group=20,
            tip="Leave the lesson: keep this network, and bring back all the controls",
            enabled=in_lesson,
        ),
        Action("lessons.forget", "Forget my progress", "Lessons", Lazy("lessons.commands:forget"), group=20),
        Action(
            "lessons.set",
            "Make an exercise…",
            "Lessons",
            Lazy("lessons.exercise_dialog:open_dialog"),
            group=30,
            tip="Turn this project into an exercise, with a teacher’s copy and a student’s copy",
            enabled=may_set_exercise,
        ),
        Action(
            "lessons.mark",
            "Mark submissions…",
            "Lessons",
            Lazy("lessons.marking:choose_and_mark"),
            group=30,
            tip="Check a folder of projects or weights files against the teacher’s copy",
        ),
    ),
    panels=(PanelSpec("lesson", "Lesson", Area.DRAWER, Lazy("lessons.panel:LessonPanel"), 5),),
    start=Lazy("lessons.session:session_of"),
)
