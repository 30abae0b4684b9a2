"""Exact arithmetic on a table's numbers, which count as the decimals that were typed: 0.1 is one tenth."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm

import numpy as np

from annstudio.model.arrays import Floats, Ints


def as_typed(value: float) -> Fraction:
    return Fraction(repr(float(value)))


def whole_numbers(numbers: Sequence[Fraction]) -> list[int]:
    """The numbers times their common denominator."""
    scale = lcm(*(number.denominator for number in numbers))
    return [number.numerator * (scale // number.denominator) for number in numbers]


def exact_row(row: Floats) -> list[Fraction]:
    """With a 1 at the end, for the bias."""
    return [*map(as_typed, row), Fraction(1)]


def wrong_rows(points: Floats, signs: Floats, plane: Sequence[int]) -> Ints:
    """The rows that are not strictly on their own side of a plane, given as weights and then a bias.

    Floats settle each row whose sum is further from 0 than rounding could have moved it. Fractions settle the rest.
    """
    largest = max(map(abs, plane))
    if not largest:
        return np.arange(len(points))
    rough = np.array([number / largest for number in plane])
    with np.errstate(all="ignore"):
        sums = signs * (points @ rough[:-1] + rough[-1])
        sizes = np.abs(points) @ (np.abs(rough[:-1]) + 1e-290) + abs(rough[-1]) + 1e-290
        unsure = ~(np.abs(sums) > sizes * (len(plane) + 4) * 2.0**-52)
    wrong = sums < 0
    for row in np.flatnonzero(unsure):
        wrong[row] = int(signs[row]) * sum(x * w for x, w in zip(exact_row(points[row]), plane, strict=True)) <= 0
    return np.flatnonzero(wrong)
