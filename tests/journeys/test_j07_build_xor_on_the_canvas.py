import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QApplication, QWidget

from annstudio.datasets.truth_tables import input_rows
from annstudio.engine.forward import output_values
from tests.ui.canvas import driving as canvas
from tests.ui.canvas.driving import CANVAS, CTRL, SHIFT
from tests.ui.plots.driving import tally, unit_lines
from tests.ui.table.driving import shown_marks, shown_outputs

MOST_CLICKS = 14


class ClickCounter(QObject):
    """A drag is one click, and typing is free."""

    count = 0

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.MouseButtonPress and isinstance(watched, QWidget) and event.spontaneous():
            self.count += 1
        return False


@pytest.fixture
def clicks(app):
    counter = ClickCounter()
    QApplication.instance().installEventFilter(counter)
    yield counter
    QApplication.instance().removeEventFilter(counter)


def outputs(app):
    return output_values(app.project, input_rows(2))[:, 0].round(4).tolist()


def test_build_xor_on_the_canvas(app, clicks):
    app.menu("Network", "Single unit")
    for down in (-70, 70):
        canvas.drop(app, "unit", canvas.between(app, "A", "y", down) / 2 + canvas.between(app, "B", "y", down) / 2)
    for source, target in (("A", "h1"), ("B", "h1"), ("A", "h2"), ("B", "h2"), ("h1", "y"), ("h2", "y")):
        canvas.drag_link(app, source, target)
    app.click(CANVAS, canvas.weight_point(app, "A", "y"))
    app.press(Qt.Key.Key_Escape)
    app.click(CANVAS, canvas.weight_point(app, "B", "y"), keys=SHIFT)
    app.press(Qt.Key.Key_Delete)
    canvas.type_weights(app, "A", "h1", 10, 10, -5, -10, -10, 15, 10, 10, -15)
    assert 10 <= clicks.count <= MOST_CLICKS

    assert (shown_outputs(app), tally(app)) == (["0.0072", "0.9924", "0.9924", "0.0072"], "4 of 4 correct")
    assert set(unit_lines(app)) == {"h1", "h2"}
    app.click("tab.hidden")
    app.wait_for_rest()
    assert (app.find("hidden").places.sum(axis=1) > 1.5).tolist() == [False, True, True, False]

    canvas.drag_link(app, "h1", "h2")
    canvas.drag_link(app, "h2", "h1")
    assert app.studio.remark == "That link would make a cycle: h1 already feeds h2."
    app.press(Qt.Key.Key_Z, CTRL)
    assert ("h1", "h2") not in canvas.link_names(app)
    app.click("palette.unit")
    assert "h3" in app.project.graph.index
    assert outputs(app) == [0.0072, 0.9924, 0.9924, 0.0072]


def test_one_hidden_step_unit_with_direct_links(app, clicks):
    app.menu("Network", "Single unit")
    canvas.set_activation(app, "y", "step")
    canvas.drop(app, "unit", canvas.between(app, "A", "y") / 2 + canvas.between(app, "B", "y") / 2)
    for source, target in (("A", "h1"), ("B", "h1"), ("h1", "y")):
        canvas.drag_link(app, source, target)
    canvas.type_weights(app, "A", "h1", 1, 1, -1.5, 1, 1, -2, -0.5)
    assert clicks.count <= MOST_CLICKS
    assert outputs(app) == [0, 1, 1, 0]
    assert shown_marks(app) == [True] * 4
