"""The equations that change one weight."""

import numpy as np

from annstudio.analysis.worked.pieces import Equation, Formula, Number, Symbol, fill, joined, product, sum_of_products
from annstudio.engine.stepping import UpdateTrace
from annstudio.model.methods import Optimizer, WeightUpdate
from annstudio.model.network.graph import Graph
from annstudio.model.settings import Gradient

RATE = Symbol("α")


def weight_symbol(graph: Graph, place: int, *, thresholds: bool) -> Symbol:
    name = graph.units[graph.owner[place]].id
    if place >= graph.link_count:
        return Symbol("t" if thresholds else "b", name)
    return Symbol("W", f"{graph.units[graph.source[place]].id},{name}")


def update_equations(trace: UpdateTrace, place: int, *, thresholds: bool) -> list[Equation]:
    """The last one gives the new weight."""
    before, settings = trace.before, trace.before.settings.in_effect
    sign = before.graph.notation_sign(place, thresholds=thresholds)
    weight = weight_symbol(before.graph, place, thresholds=thresholds)
    old, new = sign * before.weights[place], sign * trace.after.weights[place]
    pull, pull_filled = _pull(trace, place, sign)
    steps: list[Equation] = []
    if settings.optimizer is Optimizer.SGD:
        change: Formula = [RATE, " · ", *pull]
        filled: Formula = [Number(settings.rate), " · ", *pull_filled]
        if settings.momentum:
            previous = before.run.memory_of(settings.optimizer, place)["change"]
            change = [*change, " + ", Symbol("m"), " · ", Symbol("δ", "previous")]
            filled = [*filled, " + ", *product(settings.momentum, sign * previous)]
    else:
        slope = trace.gradient[place] + sum(strength * factor for _, strength, factor in _penalties(trace, place))
        downhill = Equation(Symbol("d", weight.index), pull, pull_filled, -sign * float(slope))
        steps, change, filled = _adaptive_update(trace, place, sign, downhill)
    renewed = Symbol(f"{weight.letter}′", weight.index)
    return [*steps, Equation(renewed, [weight, " + ", *change], [Number(old, bare=True), " + ", *filled], new)]


def _penalties(trace: UpdateTrace, place: int) -> list[tuple[Formula, float, float]]:
    """Each one's formula, strength and factor."""
    settings, weight = trace.before.settings.in_effect, float(trace.before.weights[place])
    if place >= trace.before.graph.link_count:
        return []
    both: list[tuple[Formula, float, float]] = [
        ([Symbol("λ", "2"), " · ", Symbol("W")], settings.l2, weight),
        ([Symbol("λ", "1"), " · sign(", Symbol("W"), ")"], settings.l1, float(np.sign(weight))),
    ]
    return [penalty for penalty in both if penalty[1]]


def _pull(trace: UpdateTrace, place: int, sign: float) -> tuple[Formula, Formula]:
    """Input times delta, over the batch, less the penalties."""
    graph, settings = trace.before.graph, trace.before.settings
    unit, is_link = graph.owner[place], place < graph.link_count
    inputs = trace.values[:, graph.source[place]] if is_link else np.full(len(trace.rows), sign)
    source = Symbol("a", graph.units[graph.source[place]].id) if is_link else Number(sign)
    formula: Formula = [source, " · ", Symbol(settings.rule.record.delta_symbol, graph.units[unit].id)]
    filled = sum_of_products(inputs.tolist(), trace.deltas[:, unit].tolist())
    if trace.batch_size > 1:
        is_mean = settings.gradient is Gradient.MEAN
        formula = ["mean(", *formula, ")"] if is_mean else [Symbol("Σ", "rows"), " (", *formula, ")"]
        filled = ["(", *filled, f") / {trace.batch_size}" if is_mean else ")"]
    if penalties := _penalties(trace, place):
        formula = ["(", *joined(" − ", [formula, *(penalty[0] for penalty in penalties)]), ")"]
        filled = ["(", *joined(" − ", [filled, *(product(*penalty[1:]) for penalty in penalties)]), ")"]
    return formula, filled


def _adaptive_update(
    trace: UpdateTrace, place: int, sign: float, downhill: Equation
) -> tuple[list[Equation], Formula, Formula]:
    """From the optimiser's record: the equations that lead up to the change, and the change in symbols and numbers."""
    settings, record = trace.before.settings, trace.before.settings.optimizer.record
    old, new = (project.run.memory_of(settings.optimizer, place) for project in (trace.before, trace.after))
    update = WeightUpdate(old, new, trace.after.run.updates, sign * trace.change[place], sign)
    numbers = {"α": settings.rate, "d": downhill.result, **record.numbers(update)}

    def symbol(name: str) -> Symbol:
        return Symbol(name, downhill.name.index) if name in ("d", *record.equations) else Symbol(*name.split("_"))

    def both(template: str) -> tuple[Formula, Formula]:
        return fill(template, symbol), fill(template, lambda name: Number(numbers[name]))

    steps = [Equation(symbol(name), *both(template), numbers[name]) for name, template in record.equations.items()]
    return [downhill, *steps], *both(record.change)
