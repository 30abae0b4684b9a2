from annstudio.files.exports.formats import FORMATS
from annstudio.model.data.table import Split
from annstudio.model.edits.rows import remove_rows
from annstudio.resources import resource_path
from annstudio.text.runs import NEW_RUN
from tests.ui.importing.driving import import_data

WINE = resource_path("datasets", "wine.csv")


def test_a_new_split_after_training_says_that_it_begins_a_new_run(app):
    import_data(app, WINE)
    app.train()
    trained = app.project
    app.click("data.encoding")
    app.enter("encoding.validation", 40)
    assert [notice.text for notice in app.studio.notices] == [NEW_RUN] and not app.project.has_learnt
    app.studio.notices[0].offers[0].accept()
    assert app.project is trained


def test_a_test_files_own_notes_do_not_hide_the_new_run(app):
    import_data(app, WINE)
    app.train()
    app.studio.edit("Delete", lambda project: remove_rows(project, project.table.rows(Split.TRAIN)[:1]))
    app.will_choose_file(WINE)
    app.menu("Data", "Attach a test file…")
    app.wait_for_rest()
    notice = app.studio.notices[-1]
    assert notice.text.startswith(NEW_RUN) and "leave out 177" in notice.text and notice.offers[0].text == "Undo"


def test_opened_weights_train_on_well_and_hold_no_rows_back(app, tmp_path):
    import_data(app, WINE)
    app.train()
    FORMATS[".json"].write(app.project, weights := tmp_path / "wine.json")
    app.studio.open(app.project)
    app.will_choose_file(weights)
    app.menu("File", "Open…")
    app.wait_for_rest()
    app.will_choose_file(WINE)
    app.studio.notices[-1].offers[0].accept()
    app.wait_for_rest()
    app.train()
    score = app.studio.evaluation.score(Split.TRAIN)
    assert (score.rows, score.correct) == (178, 178)
