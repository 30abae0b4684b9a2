"""Exact arithmetic on a table's numbers, which count as the decimals that were typed: 0.1 is one tenth."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annstudio.model.arrays import Floats, Ints
from annstudio.model.progress import Progress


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


def eliminated(cells: NDArray[Any], column: NDArray[Any], row: int, divisor: int) -> NDArray[Any]:
    """One step of Gauss-Jordan elimination in whole numbers. `divisor`, the pivot before, always divides exactly."""
    result: NDArray[Any] = (cells * column[row] - np.outer(column, cells[row])) // divisor
    result[row] = cells[row]
    return result


def lowest_terms(points: Floats, multiples: dict[int, int]) -> dict[int, int]:
    """From multiples of rows that were made whole, to the smallest whole multiples of the rows themselves."""
    times = {row: n * whole_numbers(exact_row(points[row]))[-1] for row, n in sorted(multiples.items()) if n}
    common = gcd(*times.values())
    return {row: abs(n) // common for row, n in times.items()}


def dependence(points: Floats, rows: Ints, on_progress: Progress) -> dict[int, int]:
    """The sizes of the multiples by which the first rows that can cancel do so. Empty if none can."""
    cells = np.array([whole_numbers(exact_row(points[row])) for row in rows], object).T
    pivots: dict[int, int] = {}
    divisor = 1
    for done, row in enumerate(rows.tolist()):
        on_progress(done / len(rows))
        column, cells = cells[:, 0], cells[:, 1:]
        place = next((place for place, number in enumerate(column) if number and place not in pivots), None)
        if place is None:
            return lowest_terms(points, {row: divisor} | {earlier: column[at] for at, earlier in pivots.items()})
        cells, divisor, pivots[place] = eliminated(cells, column, place, divisor), column[place], row
    return {}
