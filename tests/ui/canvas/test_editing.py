import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from annstudio.document.pace import Pace
from annstudio.model.network.activations import Activation
from annstudio.model.option import LAYER_SIZES
from tests.ui.canvas import driving as canvas
from tests.ui.canvas.driving import CANVAS, CTRL, SHIFT

Key = Qt.Key


def right_click(app, point):
    widget, place = app.find(CANVAS), point.toPoint()
    QApplication.sendEvent(widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, widget.mapToGlobal(place)))
    return QApplication.activePopupWidget()


def test_tab_goes_through_weights_and_bias_to_the_next_unit(app):
    untouched = canvas.weight(app, "B", "h2")
    canvas.type_weights(app, "A", "h1", 1, "-2,5", 3, 4, "", 6)
    assert [canvas.weight(app, *pair) for pair in (("A", "h1"), ("B", "h1"), ("A", "h2"))] == [1, -2.5, 4]
    assert (canvas.bias(app, "h1"), canvas.bias(app, "h2"), canvas.weight(app, "B", "h2")) == (3, 6, untouched)
    assert not app.is_showing("canvas.editor")


def test_a_threshold_is_typed_as_minus_the_bias(app):
    app.menu("View", "Show biases as thresholds")
    app.click(CANVAS, canvas.bias_point(app, "y"))
    app.type("1.5")
    app.press(Key.Key_Backtab, SHIFT)
    assert canvas.bias(app, "y") == -1.5
    assert app.studio.view.selection.link == canvas.link_index(app, "h4", "y")


def test_a_bad_number_stays_to_be_mended_and_a_click_elsewhere_enters_a_good_one(app):
    before = app.project
    canvas.type_weights(app, "A", "h1", "one")
    assert "not a number" in app.find("canvas.editor").accessibleDescription()
    app.press(Key.Key_Escape)
    assert app.project is before
    app.click(CANVAS, canvas.weight_point(app, "A", "h1"))
    app.type("7")
    canvas.click_unit(app, "y")
    assert canvas.weight(app, "A", "h1") == 7


def test_renaming_an_input_renames_its_column(app):
    app.double_click(CANVAS, canvas.unit_point(app, "A"))
    app.type("<b>rain")
    app.press(Key.Key_Return)
    assert app.project.table.columns[0].name == app.project.graph.units[0].id == "<b>rain"


def test_the_inspector_sets_a_unit_and_neither_covers_nor_moves_it(app):
    for name in app.project.graph.index:
        app.press(Key.Key_Escape)
        place = canvas.unit_point(app, name)
        canvas.click_unit(app, name)
        assert canvas.unit_point(app, name) == place
        assert not app.find("inspector").geometry().intersects(canvas.scene(app).box(canvas.index(app, name)).toRect())
    canvas.click_unit(app, "h2")
    app.enter("inspector.value", 2)
    assert canvas.bias(app, "h2") == 2
    app.enter("inspector.name", "or")
    for switch in ("frozen", "off", "bias"):
        app.click(f"inspector.{switch}")
    app.click("inspector.activation")
    app.pick(QApplication.activePopupWidget(), "step")
    unit = app.project.graph.units[3]
    assert (unit.id, unit.activation, unit.off, unit.has_bias) == ("or", Activation.STEP, True, False)
    assert app.project.graph.frozen.sum() == 2
    app.click("inspector.delete")
    assert "or" not in app.project.graph.index and not app.is_showing("inspector")


def test_typing_in_the_inspector_goes_to_the_unit_it_was_typed_for(app):
    other = canvas.bias(app, "h2")
    canvas.click_unit(app, "h1")
    app.click("inspector.value")
    app.press(Key.Key_A, CTRL)
    app.type("9")
    canvas.click_unit(app, "h2")
    assert (canvas.bias(app, "h1"), canvas.bias(app, "h2")) == (9, other)


def test_the_context_menu_acts_on_what_was_clicked(app):
    app.pick(right_click(app, canvas.weight_point(app, "h1", "y")), "Switched off")
    assert app.project.graph.off.nonzero()[0].tolist() == [canvas.link_index(app, "h1", "y")]
    app.pick(right_click(app, canvas.unit_point(app, "h3")), "Delete")
    assert "h3" not in app.project.graph.index
    app.pick(right_click(app, canvas.between(app, "A", "B")), "Copy picture")
    assert not QApplication.clipboard().image().isNull()
    QApplication.clipboard().clear()


def test_a_network_is_built_by_keyboard_alone(app):
    def choose(*keys):
        for key in keys:
            QTest.keyClick(QApplication.activePopupWidget(), key)
        app.settle()

    app.press(Key.Key_N, CTRL | SHIFT)
    app.type("none")
    app.press(Key.Key_Return)
    app.press(Key.Key_U, CTRL)
    app.press(Key.Key_K, CTRL)
    choose(Key.Key_Return)
    app.press(Key.Key_Left)
    app.press(Key.Key_Up)
    assert canvas.selected(app) == {"A"}
    app.press(Key.Key_Down, SHIFT)
    app.press(Key.Key_K, CTRL)
    choose(Key.Key_Return)
    assert canvas.link_names(app) == {("A", "y"), ("B", "y"), ("A", "h1"), ("B", "h1"), ("h1", "y")}
    app.press(Key.Key_Right)
    app.type("-")
    app.type("3")
    app.press(Key.Key_Return)
    assert canvas.weight(app, "A", "h1") == -3
    app.press(Key.Key_Delete)
    assert ("A", "h1") not in canvas.link_names(app)


def test_the_new_network_form_builds_a_shape_and_refuses_one_past_the_limits(app):
    before = app.project
    app.click("network.new")
    app.enter("new_network.hidden", "2000, 2000")
    assert "the limit is 1,000,000" in app.text("new_network.summary")
    app.click("new_network.shortcuts", QPointF(8, 8))
    app.enter("new_network.hidden", "8,8")
    assert app.project.graph.link_count == 2 * 8 + 10 * 8 + 18
    app.menu("Edit", "Undo")
    assert app.project is before


@pytest.mark.parametrize("text", ["8,4", " 8, 4, ", "8 4", "8x4", "8-4", "8;4"])
def test_layer_sizes_as_people_type_them(text):
    assert LAYER_SIZES.parse(text) == (8, 4)


def test_a_lesson_can_put_the_palette_away(app):
    app.studio.set_view(hidden_controls=frozenset({"palette"}))
    assert not app.is_showing("palette.unit") and app.is_showing("network.fit")


def test_a_layer_grows_in_the_middle_of_a_run(app):
    app.menu("Train", "Pace", Pace.ONE_ROW.value)
    app.click("train.play")
    app.wait_until(lambda: app.project.run.has_begun)
    app.click(CANVAS, canvas.header(app, "h1").plus.center())
    start = canvas.weight(app, "h5", "y")
    assert app.studio.document.is_running
    app.menu("Train", "Pace", Pace.FULL.value)
    app.wait_for_rest()
    assert canvas.weight(app, "h5", "y") != start
    assert app.find(CANVAS).frame.project.weights is app.project.weights


def test_an_open_editor_closes_when_another_page_replaces_the_network(app):
    app.click(CANVAS, canvas.bias_point(app, "y"))
    app.find("canvas.editor").focusOutEvent = lambda event: None
    app.click("tab.logic")
    app.window.resize(1400, 700)
    app.click("gallery.AND")
    assert app.is_showing(CANVAS)
    assert not app.is_showing("canvas.editor")
