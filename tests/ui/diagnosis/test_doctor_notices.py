from dataclasses import replace

from PySide6.QtCore import Qt

from annstudio.model.edits.training import change_settings
from annstudio.model.exercise import Exercise, Lock
from annstudio.model.run import StopReason
from tests.analysis.diagnosis.test_doctor import ILLS
from tests.ui.canvas.driving import CTRL
from tests.ui.plots.driving import load


def test_identical_units_are_lit_and_get_new_weights(app):
    load(app, ILLS["equal weights"][1]())
    app.train()
    assert app.text("notice.text").startswith("The hidden units h1 and h2 are identical")
    assert (app.text("offer.0"), app.studio.view.lit_units) == ("New random weights", {2, 3})
    app.click("offer.0")
    app.wait_for_rest()
    assert app.project.run.stopped is StopReason.SOLVED
    assert not app.is_showing("notice")
    assert not app.studio.view.lit_units


def test_it_speaks_once_in_a_run_unless_asked(app):
    load(app, ILLS["a row twice"][1]())
    app.train()
    assert app.studio.view.marked_rows == {3, 4}
    app.click("notice.close")
    assert not app.studio.view.marked_rows
    app.train()
    assert app.project.run.epoch == 20_000
    assert not app.is_showing("notice")

    app.menu("Train", "Ask the Doctor")
    app.wait_for_rest()
    app.click("offer.0")
    app.wait_for_rest()
    assert app.project.run.stopped is StopReason.SOLVED
    for _ in range(2):
        app.press(Qt.Key.Key_Z, CTRL)
    app.wait_for_rest()
    assert (app.project.run.epoch, app.project.table.parts.any()) == (20_000, False)
    assert not app.is_showing("notice")


def test_a_certain_cause_is_named_during_a_long_run(app, monkeypatch):
    monkeypatch.setattr("annstudio.ui.diagnosis.watch.FIRST_LOOK_SECONDS", 0.05)
    load(app, change_settings(ILLS["XOR on one sigmoid"][1](), epochs=10**12))
    app.menu("Train", "Pace", "Full speed")
    app.click("train.play")
    app.wait_until(lambda: app.is_showing("notice"))
    assert app.studio.document.is_running
    assert app.text("notice.text") == "The network is too simple: no single line separates these rows."
    app.click("offer.0")
    app.wait_for_rest()
    assert app.project.run.stopped is StopReason.SOLVED


def test_asking_always_gets_an_answer(app):
    app.menu("Train", "Ask the Doctor")
    assert app.text("notice.text") == "The Doctor needs a run to look at."
    app.train()
    assert not app.is_showing("notice")
    app.menu("Train", "Ask the Doctor")
    app.wait_for_rest()
    assert app.text("notice.text").startswith("The Doctor finds nothing wrong")


def test_a_locked_remedy_is_not_offered(app):
    load(app, replace(ILLS["XOR perceptron"][1](), exercise=Exercise("One unit", locks=(Lock.NETWORK,))))
    app.train()
    assert app.text("notice.text").startswith("The network is too simple")
    assert not app.is_showing("offer.0")
