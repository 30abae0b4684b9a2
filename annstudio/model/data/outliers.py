"""Cells that would mislead a fit."""

import numpy as np

from annstudio.model.arrays import Floats, Ints, no_ints

_SAMPLE = 2_000
_FEWEST_CELLS = 20
_FAR = 50
"""In widths of the range that holds the middle four fifths of a column."""
_SWAMPING = 5
"""How many times wild cells must multiply a column's standard deviation to matter."""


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
