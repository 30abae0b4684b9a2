import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from annstudio.model.run import StopReason
from tests.ui.logic.driving import build, open_page
from tests.ui.plots.driving import equation, tally
from tests.ui.stepping.driving import step, step_by
from tests.ui.table.driving import choose_data, set_recipe


def test_majority_is_a_plane_and_a_large_tree(app):
    choose_data(app, "majority")
    build(app, "Step: one unit")
    assert (equation(app), tally(app)) == ("y: A + B + C = 1.5", "8 of 8 correct")
    assert app.studio.evaluation.answers.sum() == 4

    cube = app.find("boundary.scene")
    corner = cube.project([1, 1, 1])
    app.drag(cube, cube.rect().center(), cube.rect().center() + QPoint(50, 15))
    assert not np.allclose(cube.project([1, 1, 1]), corner)

    set_recipe(app, inputs=7)
    app.wait_for_rest()
    app.click("verdict.apply")
    app.wait_for_rest()
    assert app.project.weights[app.project.graph.present].tolist() == [1] * 7 + [-3.5]
    assert tally(app) == "128 of 128 correct"

    open_page(app)
    assert (app.text("logic.weights"), app.text("logic.leaves")) == ("8 weights", "70 leaves")


def test_the_ten_rows_are_not_c_or_d(app):
    choose_data(app, "ten_rows")
    app.choose("boundary.across", "C")
    app.choose("boundary.up", "D")
    assert [axis.column for axis in app.studio.plane.axes] == ["C", "D"]
    c, d, y = (app.project.table.column(name).values == 1 for name in "CDy")
    assert np.array_equal(y, ~c | d)
    app.wait_for_rest()
    app.click("verdict.why")
    assert app.text("proof.rule") == "−C + D ≥ −0.5"

    build(app, "Step: one unit")
    app.click("setting.more")
    app.enter("more.init_range", 0)
    QTest.keyClick(app.find("more"), Qt.Key.Key_Escape)
    assert not app.project.weights.any() and app.project.settings.rate == 0.5

    step_by(app, "row")
    updates = 0
    for _ in range(100):
        before = app.project.weights
        step(app)
        updates += not np.array_equal(before, app.project.weights)
        if tally(app) == "Training: 10 of 10 correct":
            break
    assert updates == 7
    fitted = app.project.weights
    app.train()
    assert app.project.run.stopped is StopReason.SOLVED and np.array_equal(app.project.weights, fitted)
