import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QPushButton, QToolButton

from annstudio.engine.metrics import evaluate
from annstudio.model.data.table import Split
from annstudio.model.edits.properties import set_weights
from annstudio.model.network.build import architecture_of
from tests.ui.project_files.driving import answer
from tests.ui.table.driving import (
    cell_point,
    choose_data,
    click_cell,
    click_row,
    grid,
    pick_from_button,
    pick_from_header,
    set_recipe,
    shown_marks,
    shown_outputs,
    type_cell,
)

CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def texts(app, name):
    column = app.project.table.column(name)
    return [column.text(row) for row in range(len(column.values))]


def accept_offer(app, text):
    app.click(next(b for b in app.window.findChildren(QPushButton) if b.isVisible() and b.text() == text))


def paste(app, text):
    QApplication.clipboard().setText(text)
    app.press(Qt.Key.Key_V, CONTROL)


def test_xor_is_all_in_view_and_its_outputs_follow_training(app):
    app.wait_for_rest()
    view = grid(app).view
    assert view.viewport().height() >= 4 * view.row_height and not view.horizontalScrollBar().maximum()
    assert not all(shown_marks(app))
    app.train()
    assert shown_marks(app) == [True] * 4
    assert shown_outputs(app) == [f"{value:.4f}" for value in evaluate(app.project).outputs[:, 0]]


def test_targets_flip_by_mouse_and_key_and_can_be_dont_cares(app):
    click_cell(app, 3, "y")
    assert texts(app, "y") == ["0", "1", "1", "1"]
    app.press(Qt.Key.Key_Up)
    app.press(Qt.Key.Key_Space)
    app.press(Qt.Key.Key_Up)
    app.press(Qt.Key.Key_Delete)
    assert texts(app, "y") == ["0", "", "0", "1"]
    assert shown_marks(app)[1] is None and not app.studio.document.is_running
    for _ in range(3):
        app.press(Qt.Key.Key_Z, CONTROL)
    assert texts(app, "y") == ["0", "1", "1", "0"] and app.project.table.formula == "A xor B"


def test_a_row_is_added_typed_with_tabs_and_deleted(app):
    app.click("data.add_row")
    for key in ("0", ",", "5", "\t", "2", "\t", "1", "\r"):
        app.type(key)
    assert [texts(app, name)[4] for name in "ABy"] == ["0.5", "2", "1"]
    type_cell(app, 4, "B", "two")
    assert "Row 5, column 'B'" in app.studio.notices[0].text and texts(app, "B")[4] == "2"
    click_row(app, 3)
    click_row(app, 4, keys=SHIFT)
    app.press(Qt.Key.Key_Delete)
    assert texts(app, "A") == ["0", "0", "1"]


def test_columns_are_added_renamed_and_deleted_with_their_units(app):
    pick_from_button(app, "data.add_column", "Input")
    pick_from_button(app, "data.add_column", "Derived input A·B")
    pick_from_header(app, "B", "Rename")
    app.type("never mind")
    app.press(Qt.Key.Key_Escape)
    pick_from_header(app, "A", "Rename")
    app.enter("data.rename", "<b>rain&")
    assert [unit.id for unit in app.project.graph.units[:4]] == ["<b>rain&", "B", "C", "<b>rain&·B"]
    pick_from_header(app, "C", "Delete column")
    assert app.project.table.row_count == 4 and len(app.project.graph.inputs) == 3


def test_cells_go_to_and_from_a_spreadsheet(app):
    click_cell(app, 2, "A")
    click_cell(app, 3, "B", keys=SHIFT)
    app.press(Qt.Key.Key_C, CONTROL)
    assert QApplication.clipboard().text() == "1\t0\n1\t1\n"
    app.press(Qt.Key.Key_A, CONTROL)
    app.press(Qt.Key.Key_C, CONTROL)
    assert QApplication.clipboard().text() == "A\tB\ty\n0\t0\t0\n0\t1\t1\n1\t0\t1\n1\t1\t0\n"
    click_cell(app, 3, "A")
    paste(app, "0,25\t1.234,5\tTRUE\r\n7\t\t0\r\n")
    assert [texts(app, name)[3:] for name in "ABy"] == [["0.25", "7"], ["1234.5", ""], ["1", "0"]]
    click_cell(app, 0, "A")
    for refused, cause in (("1,234", "could be 1234 or 1.234"), ("5\nmany", "Row 2, column 'A'")):
        paste(app, refused)
        assert cause in app.studio.notices[0].text and texts(app, "A")[0] == "0"


def test_the_selection_is_shared_both_ways(app):
    choose_data(app, "spirals")
    click_cell(app, 1, "x1")
    assert app.studio.view.selection.rows == {1}
    app.studio.select(rows=[300, 400])
    assert 300 in grid(app).view.lines() and grid(app).chosen_rows().tolist() == [300, 400]
    pick_from_button(app, "data.filter", "Selected rows")
    click_row(app, 400)
    assert grid(app).model.rows.tolist() == [300, 400] and app.studio.view.selection.rows == {400}


def test_sorting_and_filtering_leave_the_data_alone_and_edits_reach_the_right_row(app):
    choose_data(app, "iris")
    table = app.project.table
    pick_from_header(app, "sepal length", "Sort descending")
    pick_from_button(app, "data.filter", "Validation rows")
    rows = grid(app).model.rows
    assert set(rows) == set(table.rows(Split.VALIDATION)) and app.project.table is table
    assert (np.diff(table.column("sepal length").values[rows]) <= 0).all()
    type_cell(app, rows[0], "petal width", "9")
    assert texts(app, "petal width")[rows[0]] == "9"
    pick_from_button(app, "data.filter", "Wrong rows")
    assert not any(shown_marks(app)) and len(grid(app).model.rows) > 50
    app.train()
    assert set(grid(app).model.rows) == set(np.flatnonzero(~evaluate(app.project).right))
    app.click("data.show_all")
    assert app.text("data.count") == "150 rows · 30 validation"


def test_a_new_class_is_kept_and_refit_is_offered(app):
    choose_data(app, "iris")
    type_cell(app, 0, "species", "set")
    assert texts(app, "species")[0] == "set" and len(app.project.graph.outputs) == 3
    accept_offer(app, "Refit")
    assert len(app.project.graph.outputs) == 4


def test_the_apps_network_follows_the_data_but_the_users_stays(app):
    first = app.project
    choose_data(app, "spirals")
    set_recipe(app, size=100, noise="0,1", seed=3)
    assert architecture_of(app.project.graph).hidden == (8, 8) and len(app.project.table.rows(Split.VALIDATION)) == 50
    choose_data(app, "AND")
    assert app.project.settings == first.settings and texts(app, "y") == ["0", "0", "0", "1"]
    app.studio.edit("Type a weight", lambda project: set_weights(project, 0, 7.0))
    choose_data(app, "OR")
    assert not app.studio.notices
    choose_data(app, "spirals")
    assert app.project.weights[0] == 7
    accept_offer(app, "Use 2-8-8-1")
    assert architecture_of(app.project.graph).hidden == (8, 8)


def test_majority_grows_to_seven_inputs_and_a_flip_moves_nothing(app):
    choose_data(app, "majority")
    set_recipe(app, inputs=7)
    set_recipe(app, inputs=17)
    assert app.project.table.row_count == 128 and "16" in app.find("recipe.inputs").accessibleDescription()
    app.press(Qt.Key.Key_Escape)
    top = grid(app).y()
    click_cell(app, 0, "y")
    assert texts(app, "y")[0] == "1" and grid(app).y() == top


def test_every_row_and_column_can_go(app):
    click_row(app, 0)
    app.press(Qt.Key.Key_A, CONTROL)
    app.press(Qt.Key.Key_Delete)
    assert app.text("data.count") == "0 rows"
    app.click("data.add_row")
    for name in "AyB":
        pick_from_header(app, name, "Delete column")
    assert not app.is_showing("data.grid")
    choose_data(app, "XOR")
    answer(app, "discard")
    assert len(shown_outputs(app)) == 4


def test_a_lesson_can_put_the_data_sets_away(app):
    app.studio.set_view(hidden_controls=frozenset({"datasets"}))
    assert not app.is_showing("dataset.more") and not app.is_showing("data.import") and app.is_showing("data.grid")


def test_a_value_that_is_still_being_typed_counts_at_the_next_command_unless_escaped(app):
    click_cell(app, 0, "A")
    app.type("7")
    app.press(Qt.Key.Key_Escape)
    app.type("5")
    app.click("data.add_row")
    assert texts(app, "A")[:4] == ["5", "0", "1", "1"] and app.project.table.row_count == 5
    choose_data(app, "iris")
    answer(app, "discard")
    click_cell(app, 0, "species")
    app.type("z")
    app.click("data.add_row")
    assert texts(app, "species")[0] == "z"


def test_a_row_moves_when_the_cell_that_it_is_sorted_by_changes(app):
    pick_from_header(app, "A", "Sort descending")
    type_cell(app, 0, "A", "9")
    assert grid(app).model.rows.tolist() == [0, 2, 3, 1] and texts(app, "A") == ["9", "0", "1", "1"]
    assert grid(app).view.hasFocus()


def test_the_right_click_menu_holds_a_row_out_and_copies_the_outputs(app):
    def pick(*path):
        viewport, at = grid(app).view.viewport(), cell_point(app, 2, "A")
        click_cell(app, 2, "A", button=Qt.MouseButton.RightButton)
        if not QApplication.activePopupWidget():
            event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, viewport.mapToGlobal(at))
            QApplication.sendEvent(viewport, event)
        app.pick(QApplication.activePopupWidget(), *path)

    pick("Use for", "Testing")
    assert app.project.table.rows(Split.TEST).tolist() == [2]
    pick("Copy the table with its outputs")
    app.wait_for_rest()
    header, *lines = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    assert header == ["A", "B", "y", "predicted y", "output:y"]
    assert [float(line[4]) for line in lines] == evaluate(app.project).outputs[:, 0].tolist()


def test_a_pasted_table_with_a_header_goes_to_the_import(app, monkeypatch):
    taken = []
    monkeypatch.setattr("annstudio.ui.importing.flow.import_text", lambda studio, text: taken.append(text))
    before, tables = app.project, ["p\tq\n1\t2\n", "1\t2\t3\t4\n5\t6\t7\t8\n", "0,0,1\n0,1,1\n", "0 0 1\n0 1 1\n"]
    click_cell(app, 0, "A")
    for text in tables:
        paste(app, text)
    assert taken == tables and app.project is before


def test_the_card_widens_for_a_table_that_needs_it(app):
    usual = app.find("data").width()
    choose_data(app, "iris")
    assert not grid(app).view.horizontalScrollBar().maximum()
    choose_data(app, "XOR")
    assert abs(app.find("data").width() - usual) <= 3


def test_a_category_is_picked_from_its_list(app):
    choose_data(app, "iris")
    app.double_click("data.cells", cell_point(app, 1, "species"))
    app.click(QApplication.focusWidget().findChild(QToolButton))
    app.pick(QApplication.activePopupWidget(), "virginica")
    assert texts(app, "species")[:3] == ["setosa", "virginica", "setosa"]
