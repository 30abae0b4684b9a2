import numpy as np
import pytest

from annstudio.datasets import presets
from annstudio.datasets.generators import GENERATORS, generate, usual_recipe
from annstudio.datasets.samples import load_sample
from annstudio.datasets.starter import starter_project
from annstudio.defaults.dataset_defaults import is_app_chosen, suited_project
from annstudio.engine.metrics import evaluate
from annstudio.engine.trainer import train
from annstudio.model.data.table import Recipe, Split
from annstudio.model.edits.properties import change_links, set_activation, set_weights
from annstudio.model.edits.rows import add_rows, flip_cells
from annstudio.model.edits.training import change_settings, reseed
from annstudio.model.network.activations import Activation
from annstudio.model.run import StopReason

TABLES = {key: generate(usual_recipe(key)) for key in GENERATORS}
TABLES |= {key: preset.make(Recipe(key, preset.size)) for key, preset in presets.PRESETS.items()}


@pytest.mark.parametrize("key", TABLES)
def test_play_learns_every_ready_made_table(key):
    trained = train(suited_project(TABLES[key]))
    answers = evaluate(trained)
    assert answers.right.mean() >= 0.95
    assert trained.run.stopped is StopReason.SOLVED or key == "two_spirals"
    assert is_app_chosen(trained)


@pytest.mark.parametrize("inputs", [5, 6, 7])
def test_play_learns_longer_parities(inputs):
    table = presets.PRESETS["parity"].make(Recipe("parity", inputs))
    runs = [train(suited_project(table, seed)) for seed in range(5)]
    assert sum(trained.run.stopped is StopReason.SOLVED for trained in runs) >= 3
    assert all(map(is_app_chosen, runs))


def test_the_spirals_reach_a_low_held_out_error():
    errors = [
        evaluate(train(suited_project(TABLES["spirals"], seed))).score(Split.VALIDATION).error for seed in range(3)
    ]
    assert np.median(errors) < 0.0125


def test_a_truth_table_gets_the_first_screens_network():
    suited, first = suited_project(presets.two_input_function("AND")), starter_project()
    assert suited.settings == first.settings and np.array_equal(suited.weights, first.weights)


def test_only_a_change_to_the_network_or_settings_makes_it_the_users():
    xor = starter_project()
    ours = [xor, reseed(xor), flip_cells(xor, [0], "y"), add_rows(xor, {"A": 0.3, "B": 0.2, "y": 1})]
    assert all(map(is_app_chosen, [*ours, suited_project(load_sample("iris"))]))
    theirs = [
        set_weights(xor, 0, 1.0),
        change_settings(xor, rate=0.4),
        change_links(xor, [0], frozen=True),
        set_activation(xor, [2], Activation.TANH),
    ]
    assert not any(map(is_app_chosen, theirs))
