"""The score that a run on a few measurements gets."""

import numpy as np
import pytest

from annstudio.analysis.experiments.cross_validation import cross_validate, with_folds
from annstudio.defaults.configure import apply_options
from annstudio.engine.metrics import evaluate
from annstudio.engine.trainer import train
from annstudio.model.data.table import Column, ColumnKind, Role, Split
from annstudio.text.scores import headline
from tests.analysis.experiments.making import iris, measurements, xor


def trained(table=None, **options):
    return train(apply_options(table or measurements(), options))


def test_each_row_gets_the_answer_of_a_fit_without_it():
    project = trained(hidden=(), batch=16, epochs=500)
    inputs = np.column_stack([*(column.values for column in project.table.inputs), np.ones(16)])
    amounts = project.table.targets[0].values
    fits = [np.linalg.lstsq(np.delete(inputs, row, 0), np.delete(amounts, row))[0] for row in range(16)]
    assert cross_validate(project).answers[:, 0] == pytest.approx((inputs * fits).sum(axis=1))


def test_classes_learnt_by_heart_score_like_chance():
    labels = np.random.default_rng(3).permutation(np.arange(24.0) % 3)
    table = measurements(24).with_column(Column("amount", labels, Role.TARGET, ColumnKind.CATEGORY, ("p", "q", "r")))
    scored = with_folds(evaluate(trained(table, hidden=(16,))))
    assert scored.score(Split.TRAIN).accuracy > 0.9 and scored.folded.score(Split.TRAIN).accuracy < 0.55
    assert headline(scored).name == "cross-validated accuracy"


def test_it_follows_the_settings_that_the_run_used():
    project = trained(measurements(noise=0.0))
    later = apply_options(project, {"rate": 1000})
    assert np.array_equal(cross_validate(later).answers, cross_validate(project).answers)


def test_only_a_finished_run_on_a_few_measurements_has_one():
    others = train(xor()), train(iris()), trained(validation=0.25), trained(rate=1000), trained(epochs=0)
    assert [cross_validate(project) for project in others] == [None] * 5
    assert cross_validate(apply_options(measurements(), {})) is None
