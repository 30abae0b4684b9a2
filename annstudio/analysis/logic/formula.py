"""Formulas as trees. Nothing here recurses, because a typed formula can be thousands of operators deep."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import reduce
from operator import and_, or_, xor
from typing import TypeVar

import numpy as np

from annstudio.analysis.logic.bits import Function, every_row, packed, unpacked, variable_rows

T = TypeVar("T")


class Op(StrEnum):
    VARIABLE = "variable"
    FALSE = "0"
    TRUE = "1"
    NOT = "¬"
    AND = "∧"
    OR = "∨"
    XOR = "⊕"
    NAND = "nand"
    NOR = "nor"
    IMPLIES = "→"
    IFF = "↔"
    MAJORITY = "majority"
    PARITY = "parity"

    @property
    def is_call(self) -> bool:
        return self in (Op.MAJORITY, Op.PARITY)


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Formula:
    op: Op
    parts: tuple["Formula", ...] = ()
    name: str = ""

    def __str__(self) -> str:
        """With a bracket round every operation inside another, so that the grouping is plain."""
        pieces: list[str] = []
        waiting: list[Formula | str] = [self]
        while waiting:
            if isinstance(item := waiting.pop(), str):
                pieces.append(item)
            else:
                waiting.extend(reversed(item._pieces()))
        return "".join(pieces)

    def _pieces(self) -> list["Formula | str"]:
        if not self.parts:
            return [self.name or self.op.value]
        pieces: list[Formula | str] = []
        for part in self.parts:
            pieces.append(", " if self.op.is_call else f" {self.op} ")
            is_infix = len(part.parts) > 1 and not part.op.is_call
            pieces += ["(", part, ")"] if is_infix and not self.op.is_call else [part]
        if self.op.is_call:
            return [f"{self.op}(", *pieces[1:], ")"]
        return [self.op.value, *pieces[1:]] if self.op is Op.NOT else pieces[1:]


def variable(name: str) -> Formula:
    return Formula(Op.VARIABLE, name=name)


def constant(value: bool) -> Formula:
    return Formula(Op.TRUE if value else Op.FALSE)


def negation(formula: Formula) -> Formula:
    return formula.parts[0] if formula.op is Op.NOT else Formula(Op.NOT, (formula,))


def joined(op: Op, parts: Sequence[Formula]) -> Formula:
    """The AND, OR or XOR of any number of parts."""
    if not parts:
        return constant(op is Op.AND)
    return parts[0] if len(parts) == 1 else Formula(op, tuple(parts))


def operands(formula: Formula, op: Op) -> list[Formula]:
    """What `op` joins at the top, however it was bracketed: A, B and C for `A or (B or C)`."""
    found, waiting = [], [formula]
    while waiting:
        if (item := waiting.pop()).op is op:
            waiting.extend(reversed(item.parts))
        else:
            found.append(item)
    return found


def walk(formula: Formula) -> Iterator[Formula]:
    """Every operation and variable, parts before their whole. A part that is shared comes once."""
    seen: set[Formula] = set()
    waiting = [(formula, False)]
    while waiting:
        item, opened = waiting.pop()
        if opened:
            yield item
        elif item not in seen:
            seen.add(item)
            waiting.append((item, True))
            waiting.extend((part, False) for part in reversed(item.parts))


def fold(formula: Formula, combine: Callable[[Formula, list[T]], T]) -> T:
    """Work from the variables up, dropping each result after its last use."""
    order = list(walk(formula))
    last_user = {part: item for item in order for part in item.parts}
    results: dict[Formula, T] = {}
    for item in order:
        results[item] = combine(item, [results[part] for part in item.parts])
        for part in item.parts:
            if last_user[part] is item:
                results.pop(part, None)
    return results[formula]


def variables_of(formula: Formula) -> tuple[str, ...]:
    """In alphabetical order, with x2 before x10."""

    def key(name: str) -> tuple[str, str]:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold()), name

    return tuple(sorted({item.name for item in walk(formula) if item.op is Op.VARIABLE}, key=key))


def function_of(formula: Formula, variables: Iterable[str] | None = None) -> Function:
    """Its truth table, over its own variables or over these."""
    names = variables_of(formula) if variables is None else tuple(variables)
    columns = dict(zip(names, variable_rows(len(names)), strict=True))
    true = fold(formula, lambda item, parts: columns[item.name] if item.name else _rows(item.op, parts, len(names)))
    return Function(names, true, true ^ every_row(len(names)))


def _rows(op: Op, parts: list[int], count: int) -> int:
    everything = every_row(count)
    match op:
        case Op.AND | Op.TRUE:
            return reduce(and_, parts, everything)
        case Op.OR | Op.FALSE:
            return reduce(or_, parts, 0)
        case Op.XOR | Op.PARITY:
            return reduce(xor, parts)
        case Op.NAND:
            return reduce(and_, parts) ^ everything
        case Op.NOR | Op.NOT:
            return reduce(or_, parts) ^ everything
        case Op.IMPLIES:
            return (parts[0] ^ everything) | parts[1]
        case Op.IFF:
            return parts[0] ^ parts[1] ^ everything
        case _:
            votes = sum((unpacked(part, count) for part in parts), np.zeros(2**count, np.int32))
            return packed(2 * votes >= len(parts))
