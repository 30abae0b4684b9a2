import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from annstudio.model.network.activations import Activation
from tests.driver import NO_KEYS
from tests.ui.canvas import driving as canvas
from tests.ui.canvas.driving import CANVAS, CTRL, SHIFT

Key = Qt.Key


def turn_wheel(app, at, notches):
    widget = app.find(CANVAS)
    still = (Qt.MouseButton.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(widget, QWheelEvent(at, widget.mapToGlobal(at), QPoint(), QPoint(0, 120 * notches), *still))


def is_all_in_sight(app):
    return canvas.scene(app).room.contains(canvas.scene(app).extent)


def test_a_unit_joins_the_layer_it_is_dropped_on_and_is_free_elsewhere(app):
    links = canvas.link_names(app)
    canvas.drop(app, "unit", canvas.between(app, "h1", "h2"))
    assert canvas.link_names(app) - links == {("A", "h5"), ("B", "h5"), ("h5", "y")}
    links, spot = canvas.link_names(app), canvas.between(app, "h3", "y", 70)
    canvas.drop(app, "unit", spot)
    assert canvas.link_names(app) == links
    assert (canvas.unit_point(app, "h6") - spot).manhattanLength() < 2
    assert canvas.selected(app) == {"h6"}


def test_layers_inputs_and_outputs_from_the_palette(app):
    canvas.drop(app, "layer", canvas.between(app, "A", "h1"))
    assert {("A", "h5"), ("h5", "h1")} <= canvas.link_names(app)
    assert ("A", "h1") not in canvas.link_names(app)
    canvas.drop(app, "input", canvas.between(app, "A", "B"))
    assert (app.project.table.row_count, ("C", "h5") in canvas.link_names(app)) == (8, True)
    app.click("palette.output")
    assert len(app.project.table.targets) == len(app.project.graph.outputs) == 2
    app.find("palette.unit").setFocus()
    app.press(Key.Key_Return)
    assert [len(units) for units in app.project.graph.layers.values()] == [4, 5]
    assert is_all_in_sight(app)


def test_a_drop_outside_the_canvas_or_after_escape_adds_nothing(app):
    before = app.project
    canvas.drop(app, "unit", QPointF(-60, 100))
    canvas.drop(app, "unit", canvas.between(app, "A", "h1"), release=False)
    app.press(Key.Key_Escape)
    QTest.mouseRelease(app.find("palette.unit"), Qt.MouseButton.LeftButton, NO_KEYS, QPoint(0, 150))
    assert app.project is before


def test_a_heading_grows_shrinks_and_sets_its_layer(app):
    plus = canvas.header(app, "h1").plus.center()
    app.double_click(CANVAS, plus)
    assert len(app.project.graph.hidden) == 6
    canvas.set_activation(app, "h1", "tanh")
    assert {app.project.graph.units[unit].activation for unit in app.project.graph.hidden} == {Activation.TANH}
    for _ in range(6):
        app.click(CANVAS, canvas.header(app, "h1").minus.center())
    assert canvas.link_names(app) == {("A", "y"), ("B", "y")}


def test_a_link_is_refused_during_the_drag_with_the_reason(app):
    canvas.drag_link(app, "h1", "h2")
    linked = app.project
    assert ("h1", "h2") in canvas.link_names(app)
    for target, reason in (("h1", "cycle: h1 already feeds h2"), ("A", "is an input"), ("y", "already")):
        canvas.drag_link(app, "h2", target, release=False)
        assert reason in app.find(CANVAS).gesture.refusal
        canvas.let_go(app, canvas.unit_point(app, target))
        assert app.project is linked
        assert reason in app.studio.remark


def test_a_shortcut_goes_round_the_layer_and_can_be_clicked(app):
    canvas.drag_link(app, "A", "y")
    route = [canvas.link_point(app, "A", "y", share) for share in np.linspace(0.02, 0.98, 60)]
    assert not any(box.contains(point) for box in canvas.scene(app).boxes.values() for point in route)
    assert is_all_in_sight(app)
    canvas.type_weights(app, "A", "y", "1/4")
    assert canvas.weight(app, "A", "y") == 0.25


def test_a_move_is_one_undo_step_and_tidy_puts_it_back(app):
    before = app.project.positions
    start, other = canvas.unit_point(app, "A"), canvas.unit_point(app, "y")
    app.drag(CANVAS, start, start + QPointF(60, -20))
    assert (canvas.unit_point(app, "A") - start - QPointF(60, -20)).manhattanLength() < 8
    assert canvas.unit_point(app, "y") == other
    app.press(Key.Key_Z, CTRL)
    assert app.project.positions is before
    app.press(Key.Key_Y, CTRL)
    app.click("network.tidy")
    assert app.project.positions.tolist() == before.tolist()


def test_box_select_connect_and_delete(app):
    app.drag(CANVAS, canvas.unit_point(app, "A") - QPointF(45, 30), canvas.unit_point(app, "B"))
    assert canvas.selected(app) == {"A", "B"}
    canvas.click_unit(app, "y", SHIFT)
    app.click("network.connect")
    assert {("A", "y"), ("B", "y")} <= canvas.link_names(app)
    canvas.click_unit(app, "B")
    app.press(Key.Key_Delete)
    assert "B" not in app.project.graph.index
    assert app.project.table.column("B").values.tolist() == [0, 1, 0, 1]


def test_copy_paste_and_duplicate(app):
    canvas.click_unit(app, "h1")
    for key in (Key.Key_C, Key.Key_V, Key.Key_D):
        app.press(key, CTRL)
    assert canvas.selected(app) == {"h6"}
    assert canvas.weight(app, "B", "h6") == canvas.weight(app, "B", "h5") == canvas.weight(app, "B", "h1")


def test_the_view_stays_fitted_until_it_is_zoomed(app):
    width = canvas.scene(app).extent.width()
    app.window.resize(1600, 900)
    app.settle()
    assert is_all_in_sight(app) and canvas.scene(app).extent.width() > width
    spot = canvas.unit_point(app, "h1")
    turn_wheel(app, spot, 4)
    assert (canvas.unit_point(app, "h1") - spot).manhattanLength() < 0.01
    app.window.resize(1500, 800)
    app.settle()
    assert not is_all_in_sight(app)
    QTest.keyPress(app.find(CANVAS), Key.Key_Space)
    app.drag(CANVAS, spot, spot + QPointF(40, 40))
    assert (canvas.unit_point(app, "h1") - spot - QPointF(40, 40)).manhattanLength() < 2
    assert app.studio.document.undo_label is None
    app.click("network.fit")
    assert is_all_in_sight(app)


def test_an_undo_in_the_middle_of_a_drag_ends_the_drag(app):
    app.click("palette.unit")
    canvas.drag_link(app, "h5", "h1", release=False)
    app.press(Key.Key_Z, CTRL)
    canvas.let_go(app, canvas.unit_point(app, "h1"))
    assert app.project.graph.link_count == 12
