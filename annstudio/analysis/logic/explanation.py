"""A proof, in words and inequalities."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from annstudio.analysis.logic.exact import exact_row
from annstudio.analysis.logic.problem import Problem
from annstudio.analysis.logic.separability import Separator, Witness

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Inequality:
    fires: bool
    text: str
    rows: tuple[int, ...]
    """The rows of the table that it comes from, counted from 0."""
    times: int = 1


@dataclass(frozen=True)
class Contradiction:
    legend: str
    demands: list[Inequality]
    """One for each row."""
    totals: list[Inequality]
    """The true rows added up, then the false ones. They bound the same sum from opposite sides."""


def number_text(number: Fraction | int) -> str:
    """Decimals, to 18 significant digits."""
    value = Decimal(number.numerator) / number.denominator
    return format(value, "f" if 1e-6 < abs(value) < 1e18 and len(str(value)) < 20 else ".18g").replace("-", "−")


def sum_text(terms: Iterable[tuple[Fraction | float, str]], spell: Callable[[Any], str] = number_text) -> str:
    """`2 x − y + 0.5`. A term without a name is a plain number."""
    pieces = []
    for number, name in terms:
        if number:
            size = "" if (digits := spell(abs(number))) == "1" and name else digits
            pieces += ["−" if number < 0 else "+", f"{size}\u00a0{name}".strip("\u00a0")]
    return (pieces[0].strip("+") + " ".join(pieces[1:])) if pieces else "0"


def rule_text(names: Iterable[str], separator: Separator) -> str:
    """`A + B ≥ 1.5`"""
    return f"{sum_text(zip(separator.weights, names, strict=True))} ≥ {number_text(-separator.bias)}"


def contradiction(
    problem: Problem, witness: Witness, *, as_threshold: bool = False, fire_at_ties: bool = True
) -> Contradiction:
    symbols = [f"w{place + 1}".translate(_SUBSCRIPTS) for place in range(len(problem.names))]
    relations = {True: "≥", False: "<"} if fire_at_ties else {True: ">", False: "≤"}

    def inequality(numbers: Sequence[Fraction], fires: bool) -> str:
        if as_threshold:
            threshold = sum_text([(numbers[-1], "t")])
            return f"{sum_text(zip(numbers, symbols, strict=False))} {relations[fires]} {threshold}"
        return f"{sum_text(zip(numbers, [*symbols, 'b'], strict=True))} {relations[fires]} 0"

    demands, total = [], [Fraction(0)] * (len(symbols) + 1)
    for row, times in zip(witness.rows, witness.multipliers, strict=True):
        numbers, fires = exact_row(problem.points[row]), bool(problem.truths[row])
        demands.append(Inequality(fires, inequality(numbers, fires), (int(problem.rows[row]),), times))
        if fires:
            total = [before + times * number for before, number in zip(total, numbers, strict=True)]
    totals = [
        Inequality(fires, inequality(total, fires), tuple(d.rows[0] for d in demands if d.fires == fires))
        for fires in (True, False)
    ]
    products = [f"{symbol}·{name}" for symbol, name in zip(symbols, problem.names, strict=True)]
    unknowns = " + ".join(products if len(products) <= 4 else [*products[:2], "…", products[-1]])
    legend = f"{unknowns} {relations[True]} t" if as_threshold else f"{unknowns} + b {relations[True]} 0"
    return Contradiction(legend, demands, totals)
