import numpy as np
from PySide6.QtCore import Qt

from annstudio.model.project import Project
from tests.ui.canvas import driving as canvas
from tests.ui.plots.driving import load
from tests.ui.table.driving import choose_data


def open_damage(app):
    app.menu("Network", "Damage")
    app.wait_for_rest()
    return app.find("damage")


def test_noise_can_be_repaired_and_undone(app):
    app.train()
    open_damage(app)
    trained = app.project.weights
    app.choose("damage.harm", "Noise")
    app.click("damage.more")
    app.click("damage.more")
    noisy = app.project.weights
    assert app.text("damage.now").startswith("Now 40% noise")
    app.click("damage.repair")
    assert np.array_equal(app.project.weights, trained)
    app.press(Qt.Key.Key_Z, canvas.CTRL)
    assert app.project.weights is noisy


def test_the_selection_is_switched_off_and_on(app):
    open_damage(app)
    assert not app.find("damage.selected").isEnabled()
    canvas.click_unit(app, "h2")
    app.click("damage.selected")
    assert [unit.id for unit in app.project.graph.units if unit.off] == ["h2"]
    assert app.text("damage.selected") == "Selected on"
    app.click("damage.selected")
    assert app.text("damage.now").startswith("Now 0 of 4 off")


def test_a_curve_is_judged_by_its_error_and_an_empty_project_is_explained(app):
    choose_data(app, "sine")
    app.train()
    panel = open_damage(app)
    assert panel.chart.frame.y.title == "RMSE"
    assert panel.decline.mean[1] > 10 * panel.decline.mean[0]
    load(app, Project())
    assert "Choose a data set" in panel.chart.message
