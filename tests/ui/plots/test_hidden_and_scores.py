from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from annstudio.model.network.activations import Activation
from tests.ui.plots import driving as plots
from tests.ui.plots.projects import gate, numbers, one_unit, three_classes, xor_by_hand


def figures(app, part):
    return [app.text(f"scores.{part}.{place}") for place in range(3)]


def test_xor_is_separable_in_hidden_space(app):
    plots.load(app, xor_by_hand())
    app.click("tab.hidden")
    assert app.find("hidden").places == pytest.approx(np.array([[0, 1], [1, 1], [1, 1], [1, 0]]), abs=0.01)
    line = plots.curves(app, "hidden.chart", app.studio.theme.text)[0]
    assert line.x + line.y == pytest.approx(1.5)
    assert [plots.side_at(app, *at, "hidden.chart") for at in ((0.9, 0.85), (0.4, 0.4))] == ["high", "low"]
    app.choose("hidden.across", "h2")
    plots.click_at(app, "hidden.chart", 0, 1)
    assert app.studio.view.selection.row == 3
    app.choose("hidden.up", "A")
    assert not plots.curves(app, "hidden.chart", app.studio.theme.text)
    assert "no line: 1 more unit feeds y" in plots.legend(app, "hidden.chart")


def test_the_table_of_hidden_values(app):
    plots.load(app, xor_by_hand())
    app.click("tab.hidden")
    app.click("tab.values")
    assert plots.hidden_values(app) == {"00": [0.01, 1], "01": [0.99, 0.99], "10": [0.99, 0.99], "11": [1, 0.01]}
    table = app.find("hidden.values")
    app.click(table, table.visualRect(table.model().index(2, 0)).center())
    assert app.studio.view.selection.row == 2
    plots.load(app, gate())
    assert "no hidden units" in app.find("hidden.chart").message


def test_a_cell_of_the_confusion_matrix_selects_its_rows(app):
    project = three_classes(shift=1.5)
    plots.load(app, replace(project, table=replace(project.table, parts=np.array([0, 0, 0, 1, 1, 1], np.uint8))))
    app.click("tab.scores")
    assert figures(app, "training") == ["3", "100%", "66.7%"]
    assert figures(app, "validation") == ["3", "66.7%", "0%"]
    assert not app.is_showing("scores.test")
    plots.click_at(app, "scores.chart", 1, 0)
    assert app.studio.view.selection.rows == {4}
    assert app.text("status") == "Selected 1 row of class right, predicted as middle."
    app.find("scores.chart").setFocus()
    app.press(Qt.Key.Key_Up)
    assert app.studio.view.selection.rows == {3}
    app.click("scores.training")
    plots.click_at(app, "scores.chart", 0, 2)
    assert app.studio.view.selection.rows == {0, 1}


def test_regression_plots_predicted_against_actual(app):
    plots.load(app, one_unit(numbers(x=[10, 20, 30], y=[25, 45, 65]), [2], 15, Activation.LINEAR))
    app.click("tab.scores")
    assert figures(app, "training") == ["3", "10", "0.625"]
    plots.click_at(app, "scores.chart", 45, 55)
    assert app.studio.view.selection.row == 1
