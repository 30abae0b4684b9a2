"""Quitting, and starting another project, with work unsaved or still under way."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt

from annstudio.datasets.starter import starter_project
from annstudio.files import atomic
from annstudio.files.project.archive import load_project
from annstudio.model.data.table import Split
from annstudio.model.edits.rows import move_rows
from annstudio.model.errors import StudioError
from annstudio.ui.importing import flow
from tests.files.values import assert_same
from tests.ui.experiments.driving import shown_table
from tests.ui.importing.driving import confirm, paste_preview
from tests.ui.plots.driving import rewind_to
from tests.ui.project_files.driving import answer, through_dialog, will_replace
from tests.ui.table.driving import choose_data

ROWS = "p,q,r\n" + "".join(f"{n / 7},{n * n % 5},{n % 2}\n" for n in range(40))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.ann"


def import_rows(app):
    paste_preview(app, ROWS)
    confirm(app)


def open_and(app):
    app.click("tab.logic")
    app.click("gallery.AND")


def held_up(monkeypatch, module, name):
    """That function waits until the returned event is set."""
    gate, real = threading.Event(), getattr(module, name)

    def waiting(*arguments):
        assert gate.wait(60)
        return real(*arguments)

    monkeypatch.setattr(module, name, waiting)
    return gate


@pytest.mark.parametrize(
    "replace", [import_rows, open_and, lambda app: choose_data(app, "iris"), lambda app: choose_data(app, "circle")]
)
def test_a_new_table_on_a_new_network_is_an_unnamed_project(app, path, replace):
    app.train()
    through_dialog(app, path, "File", "Save")
    old, written = app.project, path.read_bytes()
    replace(app)
    assert app.studio.document.path is None and app.window.isWindowModified()
    through_dialog(app, path.with_stem("new"), "File", "Save")
    assert path.read_bytes() == written
    app.menu("Edit", "Undo")
    assert app.project is old and app.studio.document.path == path and not app.window.isWindowModified()


def test_undo_does_not_return_to_a_file_that_the_new_project_has_taken(app, path):
    through_dialog(app, path, "File", "Save")
    import_rows(app)
    app.will_choose_file(path)
    will_replace(app)
    app.menu("File", "Save")
    app.wait_for_rest()
    app.menu("Edit", "Undo")
    assert app.studio.document.path is None and app.window.isWindowModified()


def test_ones_own_work_is_asked_about_before_a_sample_replaces_it(app):
    app.menu("Train", "New random weights")
    import_rows(app)
    mine = app.project
    assert mine.table.row_count == 40 and mine.settings.seed == 0
    choose_data(app, "iris")
    answer(app, "cancel")
    assert app.project is mine
    choose_data(app, "iris")
    answer(app, "discard")
    assert app.project.table.row_count == 150
    app.menu("Edit", "Undo")
    assert app.project is mine


def save_predictions(app):
    app.menu("Data", "Predict new rows")
    app.click("predict.save")


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("rows.csv", lambda app: app.menu("Data", "Save the data as CSV")),
        ("predictions.csv", save_predictions),
        ("w.json", lambda app: app.menu("File", "Export", "Weights (")),
        ("network.png", lambda app: app.studio.trigger("export.network_picture")),
    ],
)
def test_quit_waits_for_a_write(app, tmp_path, monkeypatch, name, command):
    gate = held_up(monkeypatch, atomic, "check_writable")
    app.will_choose_file(tmp_path / name)
    command(app)
    app.menu("File", "Quit")
    assert app.window.isVisible()
    gate.set()
    app.wait_until(lambda: not app.window.isVisible())
    assert (tmp_path / name).stat().st_size


def test_a_write_that_fails_keeps_the_window_open(app, tmp_path, monkeypatch):
    def refuse(path):
        raise StudioError("The disk is full.")

    monkeypatch.setattr(atomic, "check_writable", refuse)
    gate = held_up(monkeypatch, atomic, "check_writable")
    app.will_choose_file(tmp_path / "rows.csv")
    app.menu("Data", "Save the data as CSV")
    app.menu("File", "Quit")
    gate.set()
    app.wait_for_rest()
    assert app.window.isVisible() and app.text("notice.text") == "The disk is full."


def test_quitting_during_an_experiment_offers_to_save_its_finished_runs(app, path):
    through_dialog(app, path, "File", "Save")
    app.click("tab.experiments")
    app.enter("experiment.runs", "200,000")
    app.click("experiment.run")
    app.wait_until(lambda: "left" in app.text("experiment.progress") and shown_table(app)["Runs"] != ("0",))
    app.menu("File", "Quit")
    answer(app, "save")
    assert not app.window.isVisible()
    assert np.count_nonzero(load_project(path).experiments[0].outcomes)


@pytest.fixture
def test_file(tmp_path):
    (tmp_path / "test.csv").write_text("A,B,y\n0.5,0.5,1\n")
    return tmp_path / "test.csv"


@pytest.mark.parametrize("is_new_project", [True, False])
def test_a_test_file_is_not_attached_to_a_table_that_came_later(app, test_file, monkeypatch, is_new_project):
    gate = held_up(monkeypatch, flow, "read_like")
    if not is_new_project:
        app.enter("setting.rate", "0.7")
    app.will_choose_file(test_file)
    app.menu("Data", "Attach a test file")
    choose_data(app, "AND")
    gate.set()
    app.wait_for_rest()
    assert (app.project.table.name, app.project.table.row_count) == ("AND", 4)
    assert is_new_project or "The table changed" in app.text("notice.text")


def test_a_test_file_keeps_the_test_rows_that_were_there(app, test_file):
    app.studio.open(move_rows(starter_project(), [0], Split.TEST))
    through_dialog(app, test_file, "Data", "Attach a test file")
    assert np.flatnonzero(app.project.table.parts == Split.TEST).tolist() == [0, 4]
    app.click("offer.0")
    assert np.flatnonzero(app.project.table.parts == Split.TEST).tolist() == [3]


def test_saving_while_rewound_stores_what_is_shown(app, path):
    app.train()
    end = app.project
    rewind_to(app, 120)
    shown = app.project
    through_dialog(app, path, "File", "Save")
    assert_same(load_project(path).weights, shown.weights)
    assert app.project.run.epoch == 120 and not app.window.isWindowModified()
    app.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert app.project is end


def test_an_export_cannot_replace_a_project(app, path):
    through_dialog(app, path, "File", "Save")
    app.will_choose_file(path)
    will_replace(app)
    app.menu("File", "Export", "Weights (")
    app.wait_for_rest()
    assert "nothing was written" in app.text("notice.text")
    assert_same(load_project(path), app.project)


def test_a_project_whose_file_has_gone_is_not_counted_as_saved(app, path):
    through_dialog(app, path, "File", "Save")
    path.unlink()
    app.menu("File", "Quit")
    answer(app, "save")
    assert_same(load_project(path), app.project)


def test_a_sample_over_the_users_own_rows_and_network_leaves_their_file(app, path):
    import_rows(app)
    app.menu("Network", "Single unit")
    through_dialog(app, path, "File", "Save")
    app.train()
    choose_data(app, "circle")
    answer(app, "discard")
    assert (app.project.table.name, app.studio.document.path, len(app.project.graph.hidden)) == ("Circle", None, 0)
    assert app.studio.notices[-1].text.startswith("Your network and settings were kept")


def test_a_logic_tile_over_the_users_own_rows_leaves_their_file(app, path):
    import_rows(app)
    through_dialog(app, path, "File", "Save")
    app.click("tab.logic")
    app.click("gallery.XOR")
    assert (app.project.table.name, app.studio.document.path) == ("XOR", None)


def test_a_weight_that_is_still_being_typed_is_saved(app, path):
    through_dialog(app, path, "File", "Save")
    app.click("tab.weights")
    table = app.find("weights.table")
    app.click(table, table.visualRect(table.model().index(0, 1)).center())
    for character in "0.555":
        app.type(character)
    app.press(Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    app.wait_for_rest()
    assert 0.555 in load_project(path).weights
