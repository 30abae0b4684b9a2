import numpy as np
import pytest

from annstudio.datasets.samples import load_sample
from annstudio.datasets.starter import starter_project
from annstudio.defaults.configure import propose
from annstudio.engine.readiness import check_ready
from annstudio.model import limits
from annstudio.model.data.table import Split
from annstudio.model.edits.binding import refit
from annstudio.model.edits.columns import unencoded_values
from annstudio.model.edits.rows import add_rows, flip_cells, move_rows, remove_rows, set_cells
from annstudio.model.edits.training import change_settings
from annstudio.model.errors import LimitError, NotReadyError, StudioError
from annstudio.model.methods import Loss
from annstudio.model.network.activations import Activation


def test_a_flip_changes_one_cell_and_forgets_the_formula():
    xor = starter_project()
    flipped = flip_cells(xor, [3], "y")
    assert flipped.table.column("y").values.tolist() == [0, 1, 1, 1]
    assert xor.table.column("y").values.tolist() == [0, 1, 1, 0]
    assert (flipped.table.formula, flipped.table.name) == ("", "XOR (edited)")
    assert flipped.weights is xor.weights and flipped.encoding is xor.encoding
    assert flipped.table.column("A") is xor.table.column("A")


def test_writing_what_is_there_is_no_edit():
    xor = starter_project()
    assert set_cells(xor, 1, {"A": "0", "y": 1.0}) is xor
    assert remove_rows(xor, []) is xor


@pytest.mark.parametrize(
    ("typed", "value"),
    [("0,5", 0.5), ("1/2", 0.5), (" −2 ", -2), ("TRUE", 1), ("no", 0), ("x", None), ("?", None), ("", None)],
)
def test_cells_are_read_as_people_type_them(typed, value):
    cell = set_cells(starter_project(), 1, {"y": typed}).table.column("y").values[1]
    assert np.isnan(cell) if value is None else cell == value


@pytest.mark.parametrize("typed", ["lots", "1e999", float("inf")])
def test_a_bad_cell_is_named(typed):
    with pytest.raises(StudioError, match="Row 3, column 'B'"):
        set_cells(starter_project(), 2, {"B": typed})


def test_a_third_number_makes_the_target_a_number_and_its_going_makes_classes_again():
    soft = set_cells(starter_project(), 0, {"y": 0.1})
    assert soft.encoding.targets[0].classes == ()
    assert soft.output_activations == [Activation.SIGMOID]
    assert set_cells(soft, 0, {"y": 0}).encoding.targets[0].classes == ("0", "1")


def test_a_number_out_of_a_sigmoids_reach_gets_a_linear_output_that_can_train():
    project = set_cells(change_settings(starter_project(), loss=Loss.CROSS_ENTROPY), 0, {"y": 3})
    assert project.output_activations == [Activation.LINEAR]
    check_ready(project)


def test_a_row_edit_never_refits():
    iris = propose(load_sample("iris"))
    edited = add_rows(set_cells(iris, 0, {"sepal length": 900}), {"sepal length": [1, 2], "species": "setosa"})
    assert edited.encoding is iris.encoding
    assert edited.table.row_count == 152
    assert [edited.table.column(name).text(151) for name in ("sepal length", "petal width", "species")] == [
        "2",
        "",
        "setosa",
    ]


def test_a_new_class_waits_for_refit_which_keeps_the_other_weights():
    iris = propose(load_sample("iris"))
    edited = add_rows(iris, {"species": "sibirica"})
    assert unencoded_values(edited, "species") == ["sibirica"]
    with pytest.raises(NotReadyError, match="Refit"):
        check_ready(edited)
    fitted = refit(edited)
    assert [fitted.graph.units[unit].id for unit in fitted.graph.outputs][2:] == ["virginica", "sibirica"]
    assert np.array_equal(fitted.weights[: iris.graph.link_count], iris.weights[: iris.graph.link_count])
    check_ready(fitted)


def test_rows_are_removed_and_moved_with_their_parts():
    project = remove_rows(move_rows(starter_project(), [3], Split.TEST), {0, 2})
    assert project.table.column("A").values.tolist() == [0, 1]
    assert project.table.parts.tolist() == [Split.TRAIN, Split.TEST]


def test_too_many_rows_are_refused():
    with pytest.raises(LimitError, match="2,000,000"):
        add_rows(starter_project(), {"A": range(limits.ROWS.most)})
