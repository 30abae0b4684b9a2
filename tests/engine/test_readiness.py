from dataclasses import replace

import numpy as np
import pytest

from annstudio.datasets.starter import starter_project
from annstudio.engine.readiness import check_ready
from annstudio.engine.trainer import Trainer, train
from annstudio.model.edits.properties import change_links, change_units, set_activation, soften_hard_units
from annstudio.model.edits.training import change_settings
from annstudio.model.errors import NotReadyError
from annstudio.model.methods import Loss, Rule
from annstudio.model.network.activations import Activation
from annstudio.model.project import Project

XOR = starter_project()
HIDDEN, OUTPUT = (2, 3, 4, 5), (6,)


def with_targets(values):
    return replace(XOR, table=XOR.table.with_column(replace(XOR.table.column("y"), values=np.array(values, float))))


@pytest.mark.parametrize(
    ("project", "words", "units"),
    [
        (Project(), "no inputs", ()),
        (replace(XOR, table=XOR.table.take(np.arange(0))), "no rows", ()),
        (with_targets([np.nan] * 4), "No training row", ()),
        (with_targets([0, 1, 7, 0]), "Row 3 has '7' in column 'y'.*Refit", OUTPUT),
        (change_links(XOR, range(8), off=True), "No path", OUTPUT),
        (change_units(change_links(XOR, range(12), frozen=True), range(7), bias_frozen=True), "frozen", ()),
        (change_settings(XOR, rule=Rule.PERCEPTRON), "perceptron rule cannot", HIDDEN),
        (change_settings(set_activation(XOR, OUTPUT, Activation.TANH), loss=Loss.CROSS_ENTROPY), "Cross-ent", OUTPUT),
        (change_units(XOR, OUTPUT, activation=Activation.SOFTMAX), "always 1", OUTPUT),
    ],
)
def test_it_says_what_is_missing_and_points_at_it(project, words, units):
    with pytest.raises(NotReadyError, match=words) as caught:
        Trainer(project)
    assert caught.value.units == units


def test_hard_units_are_refused_until_they_are_softened():
    project = set_activation(XOR, [3, 6], Activation.STEP)
    with pytest.raises(NotReadyError, match="step or sign") as caught:
        check_ready(project)
    assert caught.value.units == (3, 6)
    assert train(soften_hard_units(project)).run.stopped == "solved"


def test_dangling_units_and_unused_inputs_do_not_block_training():
    dangling = change_links(set_activation(XOR, [2], Activation.STEP), XOR.graph.links_from(2), off=True)
    unused = change_links(with_targets([0, 0, 1, 1]), XOR.graph.links_from(1), off=True)
    assert train(dangling).run.stopped == train(unused).run.stopped == "solved"
