import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from annstudio.document.pace import Pace
from annstudio.model.run import StopReason
from annstudio.ui.core.plugins import Area, Panels
from annstudio.ui.widgets.tabs import Tab

Key = Qt.Key
CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def tab_round(app, key=Key.Key_Tab):
    """Every stop, until Tab comes back to the first."""
    stops = []
    while True:
        app.press(key)
        if (focused := QApplication.focusWidget()) in stops:
            assert focused is stops[0], f"Tab is trapped at {focused.objectName()}"
            return stops
        stops.append(focused)


def tab_to(app, name):
    for _ in range(90):
        if QApplication.focusWidget().objectName() == name:
            return
        app.press(Key.Key_Tab)
    pytest.fail(f"Tab never reaches {name}")


def test_every_control_in_every_tab_has_a_name_and_is_reached_by_tab(app):
    app.studio.select(units=[2])
    for panel in app.studio.shared(Panels).specs:
        if panel.area not in (Area.PAGE, Area.OUTPUT, Area.DRAWER):
            continue
        app.studio.reveal(panel.id)
        app.wait_for_rest()
        stops = tab_round(app)
        for control in app.window.findChildren(QWidget):
            takes_keys = control.focusPolicy() & Qt.FocusPolicy.TabFocus and not control.focusProxy()
            if takes_keys and control.isVisible() and control.isEnabled():
                where = f"{control.objectName() or control} with {panel.id} showing"
                assert control.accessibleName(), where
                # A row of tabs is one stop, and the arrow keys move along it.
                assert any(
                    stop.parent() is control.parent() if isinstance(control, Tab) else stop is control for stop in stops
                ), where


def test_tab_follows_the_window_from_left_to_right_and_back(app):
    names = [stop.objectName() for stop in tab_round(app)]
    landmarks = ["train.step", "setting.rate", "export", "dataset.XOR", "formula.text", "data.cells", "palette.input"]
    landmarks += ["canvas", "tab.lesson", "lesson.list", "tab.boundary", "boundary.paint", "error.chart", "train.play"]
    assert [name for name in names if name in landmarks] == landmarks
    assert [stop.objectName() for stop in tab_round(app, Key.Key_Backtab)] == names[::-1]


def test_passing_through_the_weights_selects_nothing(app):
    app.studio.reveal("weights")
    tab_round(app)
    assert not app.studio.view.selection.units


def test_a_view_reached_by_tab_gets_a_ring(app):
    tab_to(app, "canvas")
    assert app.find("focus").size().width() == app.find("canvas").width() + 6
    app.press(Key.Key_Tab)
    assert not app.is_showing("focus")


@pytest.mark.parametrize("key", [Key.Key_Space, Key.Key_Return])
def test_the_first_key_plays(app, key):
    app.press(key)
    assert app.studio.document.is_running


def test_escape_closes_a_notice_and_the_proof(app):
    app.wait_for_rest()
    app.click("verdict.why")
    app.studio.notify("Something happened.")
    app.press(Key.Key_Escape)
    assert not app.is_showing("notice")
    assert not app.is_showing("proof")


def test_xor_is_built_from_nothing_and_trained_by_keys_alone(app):
    app.press(Key.Key_J, CONTROL)
    app.press(Key.Key_A, CONTROL)
    app.press(Key.Key_Delete)
    assert not app.project.graph.units
    for name, times in (("input", 2), ("output", 1), ("layer", 1)):
        tab_to(app, f"palette.{name}")
        for _ in range(times):
            app.press(Key.Key_Return)
    while len(app.project.graph.hidden) < 4:
        app.press(Key.Key_U, CONTROL)
    assert app.project.graph.link_count == 12
    app.studio.document.pace = Pace.FULL
    app.press(Key.Key_F5)
    app.wait_for_rest()
    assert app.project.run.stopped is StopReason.SOLVED
