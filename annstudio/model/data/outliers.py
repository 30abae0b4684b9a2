"""Cells and rows that would mislead a fit or a score: wild values, and rows that were entered twice."""

import math

import numpy as np

from annstudio.model.arrays import Floats, Ints, no_ints
from annstudio.model.data.table import ColumnKind, Table

_SAMPLE = 2_000
_FEWEST_CELLS = 20
_FAR = 50
"""In widths of the range that holds the middle four fifths of a column."""
_SWAMPING = 5
"""How many times wild cells must multiply a column's standard deviation to matter."""
_COPIED_SHARE = 0.02


def wild_cells(values: Floats) -> Ints:
    """The places of values, such as 99999 among heights, so far out that scaling by them would flatten the rest."""
    sample = values[:: len(values) // _SAMPLE + 1]
    sample = np.sort(sample[~np.isnan(sample)])
    if len(sample) < _FEWEST_CELLS:
        return no_ints()
    middle = sample[len(sample) // 10 : -(len(sample) // 10)]
    low, high = float(middle[0]), float(middle[-1])
    reach = _FAR * (high - low)
    wild = (values < low - reach) | (values > high + reach)
    if not reach or not wild.any():
        return no_ints()
    with np.errstate(over="ignore", invalid="ignore"):
        harmless = np.nanstd(values) <= _SWAMPING * np.nanstd(values[~wild])
    return no_ints() if harmless else np.flatnonzero(wild)


def originals_of(table: Table, rows: Ints) -> Ints:
    """For each of those rows, the first that it is a copy of, or else itself.

    Rows of a few categories or small counts are bound to recur, and are not copies.
    """
    keys = np.zeros(len(rows), np.uint64)
    for column in (*table.inputs, *table.targets):
        keys ^= column.values[rows].view(np.uint64)
        keys *= np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(32)
    repeats = int(np.count_nonzero(np.diff(np.sort(keys)) == 0))
    if repeats <= _COPIED_SHARE * len(rows):
        return rows
    measured = [column for column in table.inputs if column.kind is ColumnKind.NUMBER and not column.two_values]
    combinations = math.prod(len(np.unique(column.values[rows[:_SAMPLE]])) for column in measured[:20])
    if combinations < max(len(rows) - repeats, _FEWEST_CELLS) ** 2:
        return rows
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    return rows[firsts[groups]]
