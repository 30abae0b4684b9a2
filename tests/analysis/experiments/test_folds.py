from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from annstudio.analysis.experiments.study import plan_study
from annstudio.analysis.experiments.summary import judging_part, summarise
from annstudio.defaults.configure import apply_options
from annstudio.engine.trainer import train
from annstudio.model.data.encoding import Scaling
from annstudio.model.data.table import Column, ColumnKind, Role, Split, table_of
from annstudio.model.errors import StudioError
from annstudio.model.experiment import LEAVE_ONE_OUT
from annstudio.model.methods import ALL_ROWS
from annstudio.model.settings import StopRule
from tests.analysis.experiments.making import conduct, design, iris, xor


def starts(project, plan):
    study = plan_study(project, plan)
    return [study.conditions[0].start(run) for run in range(study.runs)]


def with_test_file(project):
    parts = project.table.parts.copy()
    parts[::5] = Split.TEST
    return replace(project, table=replace(project.table, parts=parts))


def test_each_row_is_held_out_once_a_round_and_folds_are_stratified():
    project = iris()
    folds = [fold for _, fold in starts(project, design(2, 5))]
    for one_round in (folds[:5], folds[5:]):
        assert np.array_equal(np.sort(np.concatenate(one_round)), np.arange(150))
    assert not np.array_equal(folds[0], folds[5])
    for fold in folds:
        assert np.bincount(project.table.targets[0].values[fold].astype(int)).tolist() == [10, 10, 10]


def test_the_held_out_fold_has_no_effect_on_encoding_training_or_stopping():
    project = iris(patience=3, rate=0.2)
    start, fold = starts(project, design(1, 5))[2]
    assert start.settings.stop is StopRule.EARLY
    assert len(start.table.rows(Split.VALIDATION)) == 24
    column = start.table.inputs[0]
    assert start.encoding.inputs[0].offset == pytest.approx(column.values[start.table.rows(Split.TRAIN)].mean())
    spoilt = column.values.copy()
    spoilt[fold] = 1e6
    other, _ = starts(replace(project, table=project.table.with_column(replace(column, values=spoilt))), design(1, 5))[
        2
    ]
    assert other.encoding == start.encoding
    assert np.array_equal(train(other).weights, train(start).weights)


def test_a_test_file_is_never_trained_on_folded_or_used_to_choose():
    project = with_test_file(iris())
    for start, fold in starts(project, design(1, 4, training="50%")):
        assert (start.table.parts[::5] == Split.TEST).all()
        assert (fold % 5 != 0).all()
    assert conduct(project, design(1, 4)).rows[0, :, Split.TEST].sum() == 120
    plain = conduct(project, design(2, rate="0.01,0.1"))
    assert judging_part(plain, summarise(plain)) is Split.VALIDATION


def test_leave_one_out_matches_scikit_learn():
    random = np.random.default_rng(0)
    x = random.normal(size=12)
    y = 2 * x + random.normal(size=12)
    table = table_of(Column("x", x), Column("y", y, Role.TARGET))
    options = {"hidden": (), "batch": ALL_ROWS, "rate": 0.3, "momentum": 0.5, "epochs": 300, "scale": Scaling.NONE}
    (summary,) = summarise(conduct(apply_options(table, options), design(1, LEAVE_ONE_OUT)))
    predicted = cross_val_predict(LinearRegression(), x[:, None], y, cv=LeaveOneOut())
    assert (summary.runs, summary.scores[Split.TEST].accuracy) == (12, None)
    assert summary.scores[Split.TEST].error == pytest.approx(((predicted - y) ** 2).mean() / 2)


def test_a_category_seen_only_in_the_fold_gets_no_unit():
    colour = Column("colour", np.array([0.0, 1, 0, 1, 0, 2]), kind=ColumnKind.CATEGORY, levels=("red", "blue", "rare"))
    project = apply_options(table_of(colour, Column("y", np.array([0.0, 1, 0, 1, 0, 1]), Role.TARGET)), {})
    widths = {int(fold[0]): len(start.graph.inputs) for start, fold in starts(project, design(1, LEAVE_ONE_OUT))}
    assert widths == {0: 3, 1: 3, 2: 3, 3: 3, 4: 3, 5: 2}


def test_ten_folds_on_four_rows():
    with pytest.raises(StudioError, match="10 folds need at least 10 rows, and the table has 4 rows"):
        plan_study(xor(), design(1, 10))


def test_amounts_are_nested_and_stratified_and_the_rest_tests_them():
    small, large = (condition.start(3) for condition in plan_study(iris(), design(4, training="30,50%")).conditions)
    few, more = (start.table.rows(Split.TRAIN) for start, _ in (small, large))
    assert (len(few), len(more), len(small[1])) == (30, 60, 90)
    assert np.isin(few, more).all()
    assert np.ptp(np.bincount(small[0].table.targets[0].values[few].astype(int))) <= 2
