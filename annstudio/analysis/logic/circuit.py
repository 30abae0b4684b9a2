"""Threshold gates with whole weights, wired to compute formulas."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from annstudio.analysis.logic.formula import Formula, Op, constant, fold, negation, variable
from annstudio.analysis.logic.normal_forms import Group, group_formula, inner_op
from annstudio.model import limits

_LONGEST_NAME = 28


@dataclass(frozen=True)
class Gate:
    """Its sum is at least 1/2 where it is true and at most -1/2 elsewhere. Sources count inputs, then gates."""

    weights: tuple[tuple[int, float], ...]
    bias: float


Wire: TypeAlias = tuple[int | None, bool]
"""A source, plain (True) or negated. Without a source it is that constant."""


def gate_for(wires: Sequence[Wire], needed: int) -> Gate:
    """True when at least `needed` of the wires are. A NOT costs no unit: it turns the sign of a weight."""
    weights: dict[int, float] = {}
    bias = 0.5 - needed
    for source, plain in wires:
        if source is None:
            bias += plain
        else:
            weights[source] = weights.get(source, 0) + (1 if plain else -1)
            bias += not plain
    return Gate(tuple(sorted(weights.items())), bias)


def _negated(wire: Wire) -> Wire:
    return wire[0], not wire[1]


class Circuit:
    """The hidden gates so far, each after its sources. Its methods return the gate for an output."""

    def __init__(self, variables: Sequence[str], outputs: int) -> None:
        self.gates: list[Gate] = []
        self.names: list[str] = []
        self._inputs = {name: place for place, name in enumerate(variables)}
        self._outputs = outputs
        self._meanings = [variable(name) for name in variables]
        self._known: dict[Gate, int] = {}

    @property
    def room(self) -> int:
        return limits.UNITS.most - len(self._meanings) - self._outputs

    def add_groups(self, groups: Sequence[Group], outer: Op) -> Gate:
        """A gate for each clause or term, even one that repeats."""
        wires: list[Wire] = []
        for group in groups:
            gate = gate_for([(self._inputs[n], plain) for n, plain in group], 1 if outer is Op.AND else len(group))
            meaning = group_formula(group, inner_op(outer))
            wires.append((self._append(gate, meaning, f"({meaning})" if not meaning.parts else str(meaning)), True))
        return gate_for(wires, len(wires) if outer is Op.AND else 1)

    def add_formula(self, formula: Formula) -> Gate:
        """A gate for each operation, and three for an XOR."""
        first_new = len(self._meanings)
        source, plain = fold(formula, self._wire)
        if source is None or source < first_new or source < len(self._meanings) - 1:
            return gate_for([(source, plain)], 1)
        gate = self.gates.pop()
        del self.names[-1], self._meanings[-1], self._known[gate]
        return gate if plain else _opposite(gate)

    def _wire(self, item: Formula, wires: list[Wire]) -> Wire:
        match item.op:
            case Op.VARIABLE:
                return self._inputs[item.name], True
            case Op.TRUE | Op.FALSE:
                return None, item.op is Op.TRUE
            case Op.NOT:
                return _negated(wires[0])
            case Op.IFF:
                return _negated(self._xor(*wires))
            case Op.XOR | Op.PARITY:
                while len(wires) > 1:
                    pairs = zip(wires[::2], wires[1::2], strict=False)
                    wires = [*(self._xor(*pair) for pair in pairs), *wires[len(wires) // 2 * 2 :]]
                return wires[0]
            case _:
                return self._gate(item.op, wires)

    def _xor(self, one: Wire, other: Wire) -> Wire:
        if one[0] is None or other[0] is None:
            return one[0] if other[0] is None else other[0], one[1] != other[1]
        halves = [self._gate(op, [one, other]) for op in (Op.OR, Op.NAND)]
        return self._gate(Op.AND, halves, Formula(Op.XOR, (self._meaning(one), self._meaning(other))))

    def _gate(self, op: Op, wires: list[Wire], meaning: Formula | None = None) -> Wire:
        needed = {Op.AND: len(wires), Op.NAND: len(wires), Op.MAJORITY: (len(wires) + 1) // 2}.get(op, 1)
        gate = gate_for([_negated(wires[0]), wires[1]] if op is Op.IMPLIES else wires, needed)
        if op in (Op.NAND, Op.NOR):
            gate = _opposite(gate)
        live = [(source, weight) for source, weight in gate.weights if weight]
        lowest, highest = (gate.bias + sum(pick(weight, 0) for _, weight in live) for pick in (min, max))
        if lowest > 0 or highest < 0:
            return None, lowest > 0
        if len(live) == 1:
            return live[0][0], live[0][1] > 0
        if gate not in self._known:
            meaning = meaning or Formula(op, tuple(map(self._meaning, wires)))
            if len(str(meaning)) > _LONGEST_NAME:
                meaning = variable(f"g{len(self.gates) + 1}")
            # The last gate may yet become the output, so one more than there is room for is let through.
            limits.UNITS.check(limits.UNITS.most - self.room)
            self._known[gate] = self._append(gate, meaning, str(meaning))
        return self._known[gate], True

    def _meaning(self, wire: Wire) -> Formula:
        source, plain = wire
        if source is None:
            return constant(plain)
        return self._meanings[source] if plain else negation(self._meanings[source])

    def _append(self, gate: Gate, meaning: Formula, name: str) -> int:
        self.gates.append(gate)
        self.names.append(name)
        self._meanings.append(meaning)
        return len(self._meanings) - 1


def _opposite(gate: Gate) -> Gate:
    return Gate(tuple((source, -weight) for source, weight in gate.weights), -gate.bias)
