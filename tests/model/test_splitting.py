from dataclasses import replace

import numpy as np
import pytest

from annstudio.model.data.encoding import Scaling
from annstudio.model.data.fitting import fit_encoding
from annstudio.model.data.table import Column, ColumnKind, Role, Split, table_of
from annstudio.model.edits.splitting import split, split_table, validation_share
from annstudio.model.errors import StudioError
from annstudio.model.network.build import Architecture, new_project
from annstudio.model.settings import Settings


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
    assert all(class_counts(one, Split.VALIDATION) == [10, 6, 4] for one in splits)
    assert np.array_equal(splits[0].parts, splits[1].parts) and not np.array_equal(splits[0].parts, splits[2].parts)
    assert validation_share(splits[0]) == 0.2
    assert validation_share(split_table(splits[0], 0)) == 0


@pytest.mark.parametrize("seed", range(10))
def test_a_rare_class_keeps_a_training_row(seed):
    assert min(class_counts(split_table(sorted_by_class(20, 1, 2, 1), 0.8, seed), Split.TRAIN)) >= 1


def test_numbers_are_drawn_from_their_whole_range():
    table = table_of(Column("x", np.zeros(100)), Column("y", np.arange(100.0), Role.TARGET))
    assert np.bincount(split_table(table, 0.2).rows(Split.VALIDATION) // 20).tolist() == pytest.approx([4] * 5, abs=1)


def test_test_rows_stay_and_the_encoding_sees_training_rows_only():
    table = sorted_by_class(30, 30)
    table = replace(table, parts=np.where(np.arange(60) % 6 == 0, Split.TEST, Split.TRAIN).astype(np.uint8))
    project = split(new_project(table, Architecture(), Settings(), fit_encoding(table, Scaling.STANDARD)), 0.3)
    assert [len(project.table.rows(part)) for part in Split] == [35, 15, 10]
    assert np.array_equal(project.table.rows(Split.TEST), table.rows(Split.TEST))
    assert project.encoding.inputs[0].offset == pytest.approx(project.table.rows(Split.TRAIN).mean())


@pytest.mark.parametrize("fraction", [-0.1, 1, 20, float("nan")])
def test_an_impossible_share_is_refused(fraction):
    with pytest.raises(StudioError, match="at least 0 and below 1"):
        split_table(sorted_by_class(5, 5), fraction)
