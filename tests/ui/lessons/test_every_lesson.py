from annstudio.document.pace import Pace
from annstudio.teaching.lessons import lesson_paths, load_lesson
from annstudio.ui.core.plugins import Panels
from annstudio.ui.lessons.progress import steps_left
from annstudio.ui.lessons.session import FIELDS
from tests.ui.lessons.driving import apply_answer, is_done, next_step, open_lesson


def test_the_whole_course_can_be_finished_with_its_own_answers(app):
    app.studio.document.pace = Pace.FULL
    open_lesson(app, "unit")
    for lesson in map(load_lesson, lesson_paths()):
        assert set(lesson.show) <= {*FIELDS, *(panel.id for panel in app.studio.shared(Panels).specs)}
        for number, step in enumerate(lesson.steps):
            where = f"{lesson.key}, step {number + 1}"
            assert (app.text("lesson.title"), app.text("lesson.task")) == (lesson.title, step.task), where
            assert not is_done(app), f"{where} starts out done"
            apply_answer(app)
            assert is_done(app), f"{where} is not done by its answer"

            next_step(app)
        assert steps_left(lesson) == []
    assert (app.project.exercise, app.studio.view.hidden_controls) == (None, frozenset())
