from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, r2_score, root_mean_squared_error

from annstudio.analysis.geometry.feature_ranking import telling_columns
from annstudio.analysis.scores.by_target import part_scores
from annstudio.engine.metrics import evaluate
from annstudio.model.data.encoding import Scaling
from annstudio.model.data.table import Split
from annstudio.model.network.activations import Activation
from tests.ui.plots.projects import numbers, one_unit, three_classes


def test_the_confusion_matrix_has_actual_classes_as_rows():
    scores = part_scores(evaluate(three_classes(shift=1.5)), 0)[Split.TRAIN]
    assert scores.confusion(3).tolist() == confusion_matrix([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 2]).tolist()
    assert scores.rows_in(2, 1).tolist() == [4]
    assert scores.accuracy == 5 / 6


def test_the_baseline_learns_its_class_from_training_rows_and_dont_cares_are_left_out():
    table = numbers(x=[0] * 8, y=[1, 1, 0, 0, 0, 0, 1, np.nan])
    table = replace(table, parts=np.array([0, 0, 0, 2, 2, 2, 2, 2], np.uint8))
    scores = part_scores(evaluate(one_unit(table, [0], -1)), 0)
    assert list(scores) == [Split.TRAIN, Split.TEST]
    assert (scores[Split.TRAIN].baseline, scores[Split.TEST].baseline, scores[Split.TEST].accuracy) == (
        2 / 3,
        0.25,
        0.75,
    )


def test_regression_is_scored_in_the_users_units():
    x, y = np.array([10, 20, 30, 40.0]), np.array([25, 47, 60, 90.0])
    project = one_unit(numbers(x=x, y=y), [0.9], 0.1, Activation.LINEAR, Scaling.STANDARD)
    predicted = (0.9 * (x - x.mean()) / x.std() + 0.1) * y.std() + y.mean()
    scores = part_scores(evaluate(project), 0)[Split.TRAIN]
    assert scores.rmse == pytest.approx(root_mean_squared_error(y, predicted))
    assert scores.r_squared == pytest.approx(r2_score(y, predicted))


def test_a_constant_target_has_no_r_squared_and_huge_answers_stay_finite():
    constant = one_unit(numbers(x=[2, 3, 4], y=[0.1] * 3), [1], 0, Activation.LINEAR)
    assert part_scores(evaluate(constant), 0)[Split.TRAIN].r_squared is None
    wild = part_scores(evaluate(one_unit(numbers(x=[2, 3], y=[4, 6]), [1e300], 0, Activation.LINEAR)), 0)[Split.TRAIN]
    assert wild.rmse == pytest.approx(6.5**0.5 * 1e300)
    assert np.isfinite(wild.r_squared)


@pytest.mark.parametrize("classes", [True, False])
def test_the_telling_columns_are_those_that_the_target_depends_on(classes):
    a, b, c, d = np.random.default_rng(0).normal(size=(4, 300))
    y = b + d > 0 if classes else b + d
    table = numbers(flat=np.full(300, 7.1), a=a * 1e200, b=b, c=c, d=np.where(a > 1, np.nan, d), y=y)
    assert telling_columns(one_unit(table, [0] * 5, 0, Activation.SIGMOID), np.arange(300)) == ("b", "d")
