"""Truth tables: every combination of 0/1 inputs, the first input most significant."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase

import numpy as np
from numpy.typing import ArrayLike

from annstudio.model import limits
from annstudio.model.arrays import Floats
from annstudio.model.data.table import Column, Role, Table, table_of


def input_rows(count: int) -> Floats:
    """[row, input], in the order 00, 01, 10, 11."""
    limits.VARIABLES.check(count)
    return ((np.arange(2**count)[:, None] >> np.arange(count)[::-1]) & 1).astype(np.float64)


def variable_names(count: int) -> list[str]:
    return list(ascii_uppercase[:count])


def truth_table(variables: Sequence[str], targets: Mapping[str, ArrayLike], name: str = "") -> Table:
    bits = input_rows(len(variables))
    inputs = [Column(variable, bits[:, place].copy()) for place, variable in enumerate(variables)]
    outputs = [Column(target, np.array(values, np.float64), Role.TARGET) for target, values in targets.items()]
    return table_of(*inputs, *outputs, name=name)
