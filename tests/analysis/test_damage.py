from itertools import combinations

import numpy as np
import pytest

from annstudio.analysis.scores.damage import Harm, amount_of, damage, decline, is_damaged, repair
from annstudio.datasets import presets
from annstudio.datasets.starter import starter_project
from annstudio.engine.metrics import evaluate
from annstudio.engine.trainer import train
from annstudio.model.data.table import Split
from annstudio.model.edits.units import set_off
from annstudio.model.errors import StudioError
from tests.analysis.diagnosis.test_doctor import TANH, points, project


@pytest.mark.parametrize(("harm", "amounts"), [(Harm.UNITS, (1, 3)), (Harm.LINKS, (2, 7)), (Harm.NOISE, (20, 60))])
def test_damage_is_measured_and_reversible(harm, amounts):
    intact = hurt = starter_project()
    random = np.random.default_rng(0)
    for amount in amounts:
        before, hurt = hurt, damage(hurt, harm, amount, random)
        assert amount_of(hurt, harm) == amount
        assert not (hurt.graph.active & ~before.graph.active).any()
    assert is_damaged(hurt)
    assert not np.array_equal(hurt.active_weights, intact.active_weights)
    for mended in (repair(hurt), damage(hurt, harm, 0, random)):
        assert not is_damaged(mended)
        assert np.array_equal(mended.active_weights, intact.active_weights)


def test_the_plot_is_the_mean_over_every_choice_of_units():
    trained = train(project(points("sine"), (4,), TANH, rate=0.03, batch=10, epochs=300))
    found = decline(set_off(trained, [1], (), True), Harm.UNITS)
    for count in range(5):
        hurt = (set_off(trained, units, (), True) for units in combinations(trained.graph.hidden, count))
        errors = [evaluate(each).score(Split.TRAIN).rmse for each in hurt]
        assert (found.mean[count], found.highest[count]) == pytest.approx((np.mean(errors), max(errors)))


def test_majority_degrades_gracefully():
    runs = (train(project(presets.majority(), (8,), seed=seed, epochs=500, tolerance=0)) for seed in range(6))
    means = np.mean([decline(run, Harm.UNITS).mean for run in runs], axis=0)
    assert means[[0, 1, 2, 4, 6, 8]] == pytest.approx([100, 97, 92, 85, 69, 50], abs=4)


def test_nothing_to_switch_off():
    with pytest.raises(StudioError, match="no hidden units"):
        decline(project(presets.majority()), Harm.UNITS)
