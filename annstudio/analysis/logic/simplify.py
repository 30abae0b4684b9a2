"""From a truth table back to a formula."""

from functools import cache

import numpy as np

from annstudio.analysis.logic.bits import Function, halves, packed
from annstudio.analysis.logic.formula import Formula, Op, constant, joined, negation, operands, variable, walk
from annstudio.analysis.logic.normal_forms import group_formula, inner_op, shortest_groups
from annstudio.datasets.truth_tables import input_rows

MOST_GROUPS = 200


def simplest_formula(function: Function) -> Formula | None:
    """The shortest of a few forms, or None where each would run to more than `MOST_GROUPS` terms or clauses."""
    if not function.true or not function.false:
        return constant(bool(function.true))
    function = _without_idle_variables(function)
    found = [_factored(function), _as_majority(function)]
    for outer in (Op.OR, Op.AND):
        if groups := shortest_groups(function, outer, MOST_GROUPS):
            found.append(joined(outer, [group_formula(group, inner_op(outer)) for group in groups]))
    return min(filter(None, found), key=_length, default=None)


def shared_formula(function: Function) -> Formula:
    """Split on one variable after another, sharing equal parts. It stays small for sums, counts and parities."""

    @cache
    def split(true: int, false: int, count: int) -> Formula:
        if not true or not false:
            return constant(bool(true))
        if true > false:
            return negation(split(false, true, count))
        (true_low, true_high), (false_low, false_high) = halves(true, count), halves(false, count)
        rises, falls = false_low & true_high, true_low & false_high
        if not rises and not falls:
            return split(true_low | true_high, false_low | false_high, count - 1)
        first = variable(function.variables[-count])
        if not true_low & true_high and not false_low & false_high:
            return Formula(Op.XOR, (first, split(true_low | false_high, false_low | true_high, count - 1)))
        low, high = split(true_low, false_low, count - 1), split(true_high, false_high, count - 1)
        return Formula(Op.OR, (Formula(Op.AND, (negation(first), low)), Formula(Op.AND, (first, high))))

    return split(function.true, function.false, function.count)


def _length(formula: Formula) -> tuple[int, int]:
    ops = [item.op for item in walk(formula)]
    return ops.count(Op.VARIABLE), ops.count(Op.NOT)


def _given(function: Function, place: int, value: int) -> Function:
    """The function of the other variables when this one has that value."""
    signs = function.cube.take(value, place).ravel()
    return Function(function.variables[:place] + function.variables[place + 1 :], packed(signs > 0), packed(signs < 0))


def _without_idle_variables(function: Function) -> Function:
    for place in reversed(range(function.count)):
        if (low := _given(function, place, 0)) == _given(function, place, 1):
            function = low
    return function


def _factored(function: Function) -> Formula | None:
    """`x and rest`, `x or rest` or `x xor rest`, where one variable comes away like that."""
    for place, name in enumerate(function.variables if function.count > 1 else ()):
        low, high, plain = _given(function, place, 0), _given(function, place, 1), variable(name)
        for applies, op, literal, rest in (
            (not low.true, Op.AND, plain, high),
            (not high.true, Op.AND, negation(plain), low),
            (not high.false, Op.OR, plain, low),
            (not low.false, Op.OR, negation(plain), high),
            (low == high.negated, Op.XOR, plain, low),
        ):
            if applies:
                formula = simplest_formula(rest)
                return formula and _in_order(op, [literal, *operands(formula, op)])
    return None


def _in_order(op: Op, parts: list[Formula]) -> Formula:
    if op is Op.XOR and len(parts) == 2 and parts[1].op is Op.NOT:
        return Formula(Op.IFF, (parts[0], negation(parts[1])))
    if op is Op.XOR and parts[-1].op is Op.IFF:
        return negation(joined(op, [*parts[:-1], *parts[-1].parts]))
    return joined(op, parts)


def _as_majority(function: Function) -> Formula | None:
    signs, bits = function.cube.ravel(), input_rows(function.count)
    plain = signs @ (2 * bits - 1) > 0
    wins = 2 * (bits == plain).sum(axis=1) >= function.count
    if function.count < 3 or (np.where(wins, 1, -1) * signs < 0).any():
        return None
    names = map(variable, function.variables)
    return Formula(Op.MAJORITY, tuple(name if up else negation(name) for name, up in zip(names, plain, strict=True)))
