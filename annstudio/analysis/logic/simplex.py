"""The simplex method in whole numbers, which ends with a separating plane or with rows that rule one out.

It maximises the sum of multipliers m >= 0 of the signed rows a = sign * (inputs, 1), while each input's part of
sum(m * a) stays within -1..1 and the bias's part stays 0. If the sum has no bound, the rows along the way out cancel,
which is the contradiction. Otherwise the prices are the plane with the least sum of |weights| that has a . plane >= 1.
"""

from fractions import Fraction
from functools import cmp_to_key
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annstudio.analysis.logic.exact import eliminated, exact_row, lowest_terms, whole_numbers, wrong_rows
from annstudio.model.arrays import Floats, Ints
from annstudio.model.progress import Progress

_POOL = 256
"""Rows are tried from a pool of the worst, so that a long table is read only a few times."""


def solve(points: Floats, signs: Floats, first: Ints, on_progress: Progress) -> list[Fraction] | dict[int, int]:
    """The plane, or else a multiplier for each row that rules one out. The `first` rows are tried first."""
    tableau, pool = _Tableau(points.shape[1] + 1), first
    while True:
        on_progress(tableau.pivots / (tableau.pivots + 4 * tableau.size))
        if (slack := tableau.cheapest_slack()) is not None:
            tableau.pivot(slack, None)
            continue
        column = None
        for rows in (pool, np.arange(len(points))):
            worst = _worst_rows(points, signs, rows, tableau.plane)
            pool = pool if rows is pool else worst
            if len(worst) and (column := tableau.row_column(points, signs, row := int(worst[0])))[-1] < 0:
                break
            column = None
        if column is None:
            if not len(pool := wrong_rows(points, signs, tableau.plane)):
                return [Fraction(number, tableau.divisor) for number in tableau.plane]
            column = tableau.row_column(points, signs, row := int(pool[0]))
        if not tableau.pivot(column, row):
            steps = {member: step for member, step in zip(tableau.basis, column, strict=False) if member is not None}
            return lowest_terms(points, steps | {row: tableau.divisor})


def _worst_rows(points: Floats, signs: Floats, rows: Ints, plane: list[int]) -> Ints:
    """A guess, in floats, at the rows furthest on the wrong side."""
    largest = max(map(abs, plane)) or 1
    rough = np.array([number / largest for number in plane])
    chosen = slice(None) if len(rows) == len(points) else rows
    with np.errstate(all="ignore"):
        sums = signs[chosen] * (points[chosen] @ rough[:-1] + rough[-1])
    places = np.argpartition(sums, _POOL)[:_POOL] if len(sums) > _POOL else np.arange(len(sums))
    places = places[np.argsort(sums[places], kind="stable")]
    return places if len(rows) == len(points) else rows[places]


class _Tableau:
    """The right-hand side beside the inverse of the basis, above the prices, all times `divisor`."""

    def __init__(self, width: int) -> None:
        self.width, self.size = width, 2 * width
        self.cells = np.zeros((self.size + 1, self.size + 1), object)
        self.cells[: self.size, 0] = ([1] * (width - 1) + [0]) * 2
        self.cells[range(self.size), range(1, self.size + 1)] = 1
        self.divisor, self.pivots = 1, 0
        self.basis: list[int | None] = [None] * self.size

    @property
    def plane(self) -> list[int]:
        return list(self.cells[-1, 1 : self.width + 1] - self.cells[-1, self.width + 1 :])

    def cheapest_slack(self) -> NDArray[Any] | None:
        """Its column, if its price is below 0."""
        column = self.cells[:, 1 + int(self.cells[-1, 1:].argmin())]
        return column.copy() if column[-1] < 0 else None

    def row_column(self, points: Floats, signs: Floats, row: int) -> NDArray[Any]:
        """Its last number is negative if the row is short of its margin."""
        numbers = np.array(whole_numbers(exact_row(points[row])), object)
        both = self.cells[:, 1 : self.width + 1] - self.cells[:, self.width + 1 :]
        column: NDArray[Any] = both @ (numbers * int(signs[row]))
        column[-1] -= numbers[-1] * self.divisor
        return column

    def pivot(self, column: NDArray[Any], member: int | None) -> bool:
        """Bring a column into the basis. False if nothing limits it."""

        def compare(one: int, other: int) -> int:
            # Breaking ties along the whole row keeps the method from going round in circles.
            pairs = zip(self.cells[one], self.cells[other], strict=True)
            return int(next(filter(None, (a * column[other] - b * column[one] for a, b in pairs)), 0))

        limiting = [place for place in range(self.size) if column[place] > 0]
        if not limiting:
            return False
        leaving = min(limiting, key=cmp_to_key(compare))
        self.cells = eliminated(self.cells, column, leaving, self.divisor)
        self.divisor, self.basis[leaving] = column[leaving], member
        self.pivots += 1
        return True
