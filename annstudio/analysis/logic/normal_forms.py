"""Disjunctive and conjunctive normal forms: as typed, or the shortest that can be found for a truth table."""

from functools import reduce
from itertools import product
from operator import and_
from typing import TypeAlias

from annstudio.analysis.logic.bits import Function, every_row, halves, variable_rows
from annstudio.analysis.logic.formula import Formula, Op, joined, negation, operands, variable

Group: TypeAlias = tuple[tuple[str, bool], ...]
"""A term or a clause: variables, each plain (True) or negated."""

EXACT_UP_TO = 6
_SEARCH_STEPS = 3_000


class _TooManyError(Exception):
    pass


def inner_op(outer: Op) -> Op:
    return Op.OR if outer is Op.AND else Op.AND


def groups_as_typed(formula: Formula, outer: Op) -> list[Group] | None:
    """The clauses (`outer` is AND) or terms (OR) of a formula that already has that form."""
    groups = []
    for part in operands(formula, outer):
        literals = []
        for literal in operands(part, inner_op(outer)):
            plain = True
            while literal.op is Op.NOT:
                literal, plain = literal.parts[0], not plain
            if literal.op is not Op.VARIABLE:
                return None
            literals.append((literal.name, plain))
        groups.append(tuple(dict.fromkeys(literals)))
    return groups


def shortest_groups(function: Function, outer: Op, most: int) -> list[Group] | None:
    """Clauses or terms of which none, and no literal, can be left out. None as soon as there are more than `most`."""
    if outer is Op.AND:
        terms = shortest_groups(function.negated, Op.OR, most)
        return terms and [tuple((name, not plain) for name, plain in term) for term in terms]
    try:
        terms = _irredundant_terms(function, most)
    except _TooManyError:
        return None
    if function.count <= EXACT_UP_TO:
        terms = _fewest_terms(function, terms)
    place = {name: number for number, name in enumerate(function.variables)}
    return sorted(terms, key=lambda term: [(place[name], not plain) for name, plain in term])


def group_formula(group: Group, op: Op) -> Formula:
    return joined(op, [variable(name) if plain else negation(variable(name)) for name, plain in group])


def _irredundant_terms(function: Function, most: int) -> list[Group]:
    """Minato and Morreale's method: cover what needs the first variable negated, then plain, then the rest."""
    terms: list[Group] = []

    def cover(needed: int, allowed: int, count: int, prefix: Group) -> int:
        if not needed:
            return 0
        if allowed == every_row(count):
            terms.append(prefix)
            if len(terms) > most:
                raise _TooManyError
            return allowed
        name = function.variables[-count]
        (needed_low, needed_high), (allowed_low, allowed_high) = halves(needed, count), halves(allowed, count)
        low = cover(needed_low & ~allowed_high, allowed_low, count - 1, (*prefix, (name, False)))
        high = cover(needed_high & ~allowed_low, allowed_high, count - 1, (*prefix, (name, True)))
        both = cover(needed_low & ~low | needed_high & ~high, allowed_low & allowed_high, count - 1, prefix)
        return low | both | (high | both) << (1 << (count - 1))

    cover(function.true, every_row(function.count) ^ function.false, function.count, ())
    return terms


def _prime_terms(function: Function) -> dict[Group, int]:
    everything = every_row(function.count)
    rows = {
        (name, plain): column if plain else everything ^ column
        for name, column in zip(function.variables, variable_rows(function.count), strict=True)
        for plain in (True, False)
    }
    implicants = {}
    for choice in product((None, True, False), repeat=function.count):
        term = tuple((name, plain) for name, plain in zip(function.variables, choice, strict=True) if plain is not None)
        if not (covered := reduce(and_, (rows[literal] for literal in term), everything)) & function.false:
            implicants[term] = covered
    return {
        term: covered
        for term, covered in implicants.items()
        if not any(term[:n] + term[n + 1 :] in implicants for n in range(len(term)))
    }


def _fewest_terms(function: Function, best: list[Group]) -> list[Group]:
    """Improve on a cover by branch and bound over the prime terms, starting with the rows that have least choice."""
    primes = _prime_terms(function)
    choices = {
        row: sorted((term for term, covered in primes.items() if covered >> row & 1), key=len)
        for row in range(2**function.count)
        if function.true >> row & 1
    }
    rows = sorted(choices, key=lambda row: len(choices[row]))
    waiting: list[tuple[list[Group], int]] = [([], function.true)]
    for _ in range(_SEARCH_STEPS):
        if not waiting:
            break
        chosen, left = waiting.pop()
        if (len(chosen) + bool(left), sum(map(len, chosen))) >= (len(best), sum(map(len, best))):
            continue
        if left:
            row = next(row for row in rows if left >> row & 1)
            waiting += [([*chosen, term], left & ~primes[term]) for term in reversed(choices[row])]
        else:
            best = chosen
    return best
