"""How many Boolean functions one unit can compute."""

from functools import cache
from itertools import permutations

import numpy as np

from annstudio.analysis.logic.bits import unpacked
from annstudio.analysis.logic.separability import Separator, decide
from annstudio.datasets.truth_tables import input_rows

MOST_INPUTS = 4


@cache
def separable_count(inputs: int) -> int:
    """Swapping or negating inputs, or negating the output, keeps the verdict, so one of each family is decided."""
    points, rows = input_rows(inputs), np.arange(2**inputs)
    places = 1 << np.arange(inputs)[::-1]
    swapped = [points[:, order].astype(np.int64) @ places for order in permutations(range(inputs))]
    moves = np.array([moved ^ flips for moved in swapped for flips in rows])
    waiting, count = np.ones(2 ** len(rows), bool), 0
    while waiting.any():
        truths = unpacked(int(waiting.argmax()), inputs)
        family = np.unique(np.concatenate([truths[moves], ~truths[moves]]) @ (1 << rows))
        waiting[family] = False
        count += len(family) if isinstance(decide(points, truths), Separator) else 0
    return count
