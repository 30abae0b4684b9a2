"""What a field or a notice shows is what the project has, and typing goes where it seems to."""

import pytest
from PySide6.QtCore import Qt

from annstudio.defaults.configure import apply_options
from annstudio.files.tables.read import read_table
from annstudio.model.edits.splitting import validation_share
from annstudio.model.edits.training import change_settings
from tests.ui.importing.driving import import_data
from tests.ui.table.driving import choose_data, shown_marks


def click_weight(app, row, column):
    app.studio.reveal("weights")
    app.settle()
    table = app.find("weights.table")
    app.click(table, table.visualRect(table.model().index(row, column)).center())
    table.setFocus()


def type_keys(app, text):
    for character in text:
        app.press(Qt.Key.Key_Tab) if character == "\t" else app.type(character)


def test_tab_goes_from_an_output_s_bias_to_its_weights_and_stops_at_the_last(app):
    graph, wanted = app.project.graph, app.project.weights.copy()
    wanted[[graph.bias_index(6), *graph.links_into(6)]] = 0.5, -0.25, 0.75, 2, 3
    click_weight(app, 4, 0)
    type_keys(app, "0.5\t-0.25\t0.75\t2\t3\t")
    assert app.project.weights.tolist() == wanted.tolist()
    assert app.find("weights.table").currentIndex().row() == 4


def test_typing_where_there_is_no_weight_changes_nothing(app):
    before = app.project
    click_weight(app, 4, 1)
    type_keys(app, "0.25")
    assert app.find("weights.table").currentIndex().row() == 4 and app.project is before


def test_the_validation_field_shows_the_share_that_came_of_an_entry(app):
    app.click("data.encoding")
    for typed in (30, 15):
        app.enter("encoding.validation", typed)
        assert (app.text("encoding.validation"), validation_share(app.project.table)) == ("25", 0.25)


def test_a_swap_of_tables_says_what_it_changed(app):
    app.enter("setting.momentum", 0.5)
    choose_data(app, "sine")
    (notice,) = app.studio.notices
    assert "the output activation is now linear" in notice.text and "is now 0.02" in notice.text
    assert "settings were kept" not in notice.text


@pytest.fixture
def celsius(tmp_path):
    (path := tmp_path / "celsius.csv").write_text("C,F\n" + "".join(f"{c},{1.8 * c + 32}\n" for c in range(0, 50, 10)))
    return path


def test_the_tolerance_follows_the_network_alike_at_every_door(app, celsius):
    import_data(app, celsius)
    linear = app.project
    assert linear.settings.tolerance == 1e-5
    app.studio.trigger("network.add_layer")
    assert app.project.graph.hidden
    for source in (linear, read_table(celsius).table):
        assert apply_options(source, {"hidden": (8,)}).settings.tolerance == app.project.settings.tolerance == 0.1
    assert apply_options(app.project, {"hidden": ()}).settings.tolerance == 1e-5
    assert apply_options(change_settings(linear, tolerance=0.01), {"hidden": (8,)}).settings.tolerance == 0.01
    app.train()
    assert shown_marks(app) == [True] * 5
    app.click("setting.more")
    assert app.text("caption.tolerance") == "Tolerance, scaled"
