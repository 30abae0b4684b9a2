from dataclasses import replace

import numpy as np
import pytest

from annstudio.model.build import Shape, new_project
from annstudio.model.edits.splitting import split, split_table, validation_share
from annstudio.model.encoding import Scaling
from annstudio.model.errors import StudioError
from annstudio.model.fitting import fit_encoding
from annstudio.model.settings import Settings
from annstudio.model.table import Column, ColumnKind, Part, Role, table_of


def sorted_by_class(*counts):
    codes = np.repeat(np.arange(len(counts), dtype=float), counts)
    target = Column("class", codes, Role.TARGET, ColumnKind.CATEGORY, tuple("abcdef"[: len(counts)]))
    return table_of(Column("x", np.arange(len(codes), dtype=float)), target)


def class_counts(table, part):
    column = table.column("class")
    return np.bincount(column.values[table.rows(part)].astype(int), minlength=len(column.levels)).tolist()


def test_each_class_gives_its_share_and_the_seed_decides_which_rows():
    table = sorted_by_class(50, 30, 20)
    splits = [split_table(table, 0.2, seed) for seed in (0, 0, 1)]
    assert all(class_counts(one, Part.VALIDATION) == [10, 6, 4] for one in splits)
    assert np.array_equal(splits[0].parts, splits[1].parts) and not np.array_equal(splits[0].parts, splits[2].parts)
    assert validation_share(splits[0]) == 0.2
    assert validation_share(split_table(splits[0], 0)) == 0


@pytest.mark.parametrize("seed", range(10))
def test_a_rare_class_keeps_a_training_row(seed):
    assert min(class_counts(split_table(sorted_by_class(20, 1, 2, 1), 0.8, seed), Part.TRAIN)) >= 1


def test_numbers_are_drawn_from_their_whole_range():
    table = table_of(Column("x", np.zeros(100)), Column("y", np.arange(100.0), Role.TARGET))
    assert np.bincount(split_table(table, 0.2).rows(Part.VALIDATION) // 20).tolist() == pytest.approx([4] * 5, abs=1)


def test_test_rows_stay_and_the_encoding_sees_training_rows_only():
    table = sorted_by_class(30, 30)
    table = replace(table, parts=np.where(np.arange(60) % 6 == 0, Part.TEST, Part.TRAIN).astype(np.uint8))
    project = split(new_project(table, Shape(), Settings(), fit_encoding(table, Scaling.STANDARD)), 0.3)
    assert [len(project.table.rows(part)) for part in Part] == [35, 15, 10]
    assert np.array_equal(project.table.rows(Part.TEST), table.rows(Part.TEST))
    assert project.encoding.inputs[0].offset == pytest.approx(project.table.rows(Part.TRAIN).mean())


@pytest.mark.parametrize("fraction", [-0.1, 1, 20, float("nan")])
def test_an_impossible_share_is_refused(fraction):
    with pytest.raises(StudioError, match="at least 0 and below 1"):
        split_table(sorted_by_class(5, 5), fraction)
