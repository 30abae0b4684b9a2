from annstudio.files.lessons import lesson_paths
from annstudio.ui.lessons.session import session_of


def open_lesson(app, key):
    """Through the Lessons menu. A question about unsaved work is left open."""
    app.menu("Lessons", "Start a lesson", f"{list(lesson_paths()).index(key) + 1}. ")
    app.wait_for_rest()


def is_done(app):
    return session_of(app.studio).is_done


def next_step(app):
    app.click("lessons.next")
    app.wait_for_rest()


def go_to_step(app, number):
    app.click(f"lesson.step.{number}")
    app.wait_for_rest()


def apply_answer(app):
    if app.is_showing("strip.back"):
        app.click("strip.back")
    app.click("lesson.answer")
    app.click("lesson.apply")
    app.wait_for_rest()
