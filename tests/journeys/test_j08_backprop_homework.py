import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.ui.canvas.driving import bias, link_index, new_network, type_weights, weight
from tests.ui.stepping.driving import equations_in, step
from tests.ui.table.driving import click_row, type_cell


def results(app):
    lines = [line for line in equations_in(app).splitlines() if " = " in line and not line.endswith(".")]
    return {line.split(" ")[0]: float(line.split(" = ")[-1].replace("−", "-")) for line in lines}


def work_one_row(app):
    shown = {}
    for _ in range(4):
        step(app)
        shown |= results(app)
    return [shown[name] for name in ("ah1", "ay", "Δy", "Δh1", "b′h1", "W′A,h1", "W′B,h1", "b′y", "W′h1,y")]


def test_checking_back_propagation_homework(app):
    for row in (3, 1):
        click_row(app, row)
        app.press(Qt.Key.Key_Delete)
    for row, cells in enumerate([(1, 0, 1), (0, 1, 0)]):
        for column, value in zip("ABy", cells, strict=True):
            if app.project.table.column(column).values[row] != value:
                type_cell(app, row, column, value)
    new_network(app, "1")
    type_weights(app, "A", "h1", *[0.1] * 5)
    app.press(Qt.Key.Key_Escape)
    app.enter("setting.rate", 0.3)

    first = [0.54983, 0.53867, 0.11464, 0.00284, 0.10085, 0.10085, 0.10000, 0.13439, 0.11891]
    assert work_one_row(app) == pytest.approx(first, abs=6e-6)
    assert link_index(app, "A", "h1") in app.studio.view.lit_links
    assert link_index(app, "B", "h1") not in app.studio.view.lit_links
    second = [0.55004, 0.54978, -0.13608, -0.00400, 0.10042, 0.10162, 0.09880, 0.12452, 0.11347]
    assert work_one_row(app) == pytest.approx(second, abs=6e-6)
    assert (bias(app, "y"), weight(app, "h1", "y")) == pytest.approx(second[-2:], abs=6e-6)

    app.click("maths.thresholds")
    assert results(app)["t′y"] == -0.12452
    app.click("maths.copy")
    app.pick(QApplication.activePopupWidget(), "Copy the worked steps as text")
    sheet = QApplication.clipboard().text()
    assert "Epoch 1, row 1: forward" in sheet
    assert "= 0.11891 + 0.3 · 0.55004 · (−0.13608) + 0.9 · 0.01891 = 0.11347" in sheet
    app.menu("Train", "Copy the worked steps as LaTeX")
    assert QApplication.clipboard().text().count(r"\begin{align*}") == 8
