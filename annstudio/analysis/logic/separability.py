"""Can one unit tell two classes apart? Either answer comes with a proof that is checked in exact arithmetic."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import floor, log10
from typing import TypeAlias

import numpy as np

from annstudio.analysis.logic import simplex
from annstudio.analysis.logic.exact import as_typed, dependence, exact_row, whole_numbers, wrong_rows
from annstudio.model import limits
from annstudio.model.arrays import Bools, Floats, Ints, no_ints
from annstudio.model.errors import LimitError
from annstudio.model.progress import Progress, silent

_WIDE = 20
"""With more inputs than this, whole numbers grow long, so floats look for the answer first."""
MOST_WITNESS_ROWS = 160


@dataclass(frozen=True)
class Separator:
    """`bias + weights . inputs` is above 0 on every true row and below 0 on every false one."""

    weights: tuple[Fraction, ...]
    bias: Fraction

    def holds(self, points: Floats, truths: Bools) -> bool:
        return not len(wrong_rows(points, _signs(truths), whole_numbers([*self.weights, self.bias])))


@dataclass(frozen=True)
class Witness:
    """Rows whose true ones, each times its multiplier, add up to the same as the false ones do.

    A unit's sum over the first would be at least 0, and over the second below 0, yet the two are equal.
    """

    rows: tuple[int, ...]
    multipliers: tuple[int, ...]

    def holds(self, points: Floats, truths: Bools) -> bool:
        signed = [
            [number * (times if truths[row] else -times) for number in exact_row(points[row])]
            for row, times in zip(self.rows, self.multipliers, strict=True)
        ]
        return min(self.multipliers, default=0) > 0 and not any(map(sum, zip(*signed, strict=True)))


Proof: TypeAlias = Separator | Witness


def decide(points: Floats, truths: Bools, on_progress: Progress = silent) -> Proof:
    """`points` is [row, input]. Boolean inputs get small whole weights and a bias that ends in a half."""
    for proof in _proposals(points, truths, on_progress):
        if proof.holds(points, truths):
            return proof
    raise AssertionError("The exact search gave an answer that does not hold.")


def _signs(truths: Bools) -> Floats:
    return np.where(truths, 1.0, -1.0)


def _proposals(points: Floats, truths: Bools, on_progress: Progress) -> Iterator[Proof]:
    """The quickest and plainest first. The last is always right."""
    if truths.all() or not truths.any():
        yield Separator((Fraction(0),) * points.shape[1], Fraction(1 if truths.any() else -1, 2))
    yield from _twins(points, truths)
    boolean = bool(((points == 0) | (np.abs(points) == 1)).all())
    if boolean and points.shape[1] <= limits.VARIABLES.most:
        yield from _parallelograms(points, truths)
    rounded = _whole_separators if boolean else _decimal_separators
    first = no_ints()
    if points.shape[1] > _WIDE:
        from annstudio.analysis.logic.estimate import estimate

        weights, first = estimate(points, _signs(truths), on_progress)
        if weights is not None:
            yield from rounded(points, truths, weights)
        if len(first) > MOST_WITNESS_ROWS:
            raise LimitError(
                f"No separating unit was found, but proving that there is none needs {len(first):,} rows; "
                f"the limit is {MOST_WITNESS_ROWS}."
            )
        if multipliers := dependence(points, first, on_progress):
            yield Witness(tuple(multipliers), tuple(multipliers.values()))
    outcome = simplex.solve(points, _signs(truths), first, on_progress)
    if isinstance(outcome, dict):
        yield Witness(tuple(outcome), tuple(outcome.values()))
    else:
        largest = max(map(abs, outcome[:-1]))
        yield from rounded(points, truths, np.array([float(weight / largest) for weight in outcome[:-1]]))
        yield Separator(tuple(outcome[:-1]), outcome[-1])


def _twins(points: Floats, truths: Bools) -> Iterator[Witness]:
    """Two rows with the same inputs and different classes."""
    keys = np.zeros(len(points), np.uint64)
    for column in points.T:
        keys = (keys ^ (column + 0.0).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(29)
    order = np.argsort(keys, kind="stable")
    for place in np.flatnonzero((np.diff(keys[order]) == 0) & np.diff(truths[order]))[:1]:
        yield Witness((int(order[place]), int(order[place + 1])), (1, 1))


def _parallelograms(points: Floats, truths: Bools) -> Iterator[Witness]:
    """Four rows as in XOR: the same change of one or two inputs turns the answer on here and off there."""
    count = points.shape[1]
    corners = (points == 1) @ (1 << np.arange(count)[::-1])
    row_at, signs = np.zeros(2**count, np.int64), np.zeros(2**count, np.int8)
    row_at[corners], signs[corners] = np.arange(len(points)), _signs(truths)
    numbers, bits = np.arange(2**count), [1 << place for place in reversed(range(count))]
    changes = [(0, bit) for bit in bits]
    changes += [change for one, other in combinations(bits, 2) for change in ((one, other), (0, one | other))]
    for before, after in changes:
        starts: Ints = numbers[numbers & (before | after) == before]
        rise = signs[starts ^ before ^ after] - signs[starts]
        if rise.max() == 2 and rise.min() == -2:
            ends = starts[[rise.argmax(), rise.argmin()]]
            yield Witness(tuple(sorted(row_at[[*ends, *(ends ^ before ^ after)]].tolist())), (1, 1, 1, 1))


def _gap(points: Floats, truths: Bools, weights: Floats) -> tuple[float, float]:
    """The highest sum of a false row and the lowest of a true one."""
    with np.errstate(all="ignore"):
        sums = points @ weights
    return float(sums[~truths].max()), float(sums[truths].min())


def _whole_separators(points: Floats, truths: Bools, weights: Floats) -> Iterator[Separator]:
    low, high = _gap(points, truths, weights)
    # Rounding narrows the gap by at most 1 per input, so the last of these always works.
    for width in range(1, len(weights) + 2 if high > low else 0):
        whole = np.round(weights * width / (high - low))
        whole /= np.gcd.reduce(whole.astype(np.int64)) or 1
        below, above = _gap(points, truths, whole)
        if above > below:
            threshold = floor((below + above - 1) / 2) + Fraction(1, 2)
            yield Separator(tuple(Fraction(int(weight)) for weight in whole), -threshold)


def _decimal_separators(points: Floats, truths: Bools, weights: Floats) -> Iterator[Separator]:
    """Weights with as few digits as keep half of the gap, scaled by tens until the gap is at least 0.1."""
    weights = weights / np.abs(weights).max()
    low, high = _gap(points, truths, weights)
    for digits in range(17 if 0 < high - low < np.inf else 0):
        short = np.array([float(f"{weight:.{digits}e}") for weight in weights])
        below, above = _gap(points, truths, short)
        if (high - low) / 2 < above - below < np.inf:
            place = floor(log10(above - below))
            threshold = round(as_typed(below / 2 + above / 2), -floor(log10(above - below) - log10(2)))
            scale = 10 ** max(0, -place - 1)
            yield Separator(tuple(as_typed(weight) * scale for weight in short), -threshold * scale)
