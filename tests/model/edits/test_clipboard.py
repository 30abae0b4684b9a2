import numpy as np
import pytest

from annstudio.datasets.starter import starter_project
from annstudio.datasets.truth_tables import input_rows
from annstudio.engine.forward import unit_values
from annstudio.model.edits.clipboard import copy_units, paste
from annstudio.model.edits.units import delete
from annstudio.model.errors import StudioError


def values(project, name):
    return unit_values(project, input_rows(2))[:, project.graph.index[name]]


def test_copies_compute_the_same_and_change_no_answer():
    before = starter_project()
    after = paste(before, copy_units(before, [0, 2, 6]))
    for copy, original in (("h5", "h1"), ("h6", "y"), ("y", "y")):
        assert values(after, copy) == pytest.approx(values(before, original), abs=1e-15)
    assert after.graph.find_link(after.graph.index["h5"], after.graph.index["h6"]) is not None
    assert len(np.unique(after.positions, axis=0)) == len(after.positions)


def test_cut_and_paste_puts_a_unit_back_as_it_was():
    before = starter_project()
    after = paste(delete(before, [3]), copy_units(before, [3]))
    assert values(after, "y") == pytest.approx(values(before, "y"), abs=1e-15)
    assert after.positions[after.graph.index["h2"]].tolist() == before.positions[3].tolist()
    assert len(after.graph.layers[1]) == 4


def test_inputs_alone_cannot_be_copied():
    with pytest.raises(StudioError, match="drag one in"):
        copy_units(starter_project(), [0, 1])
