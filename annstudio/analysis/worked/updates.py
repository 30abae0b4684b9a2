"""The equations that change one weight."""

import numpy as np

from annstudio.analysis.worked.pieces import Equation, Formula, Number, Symbol, joined, product, sum_of_products
from annstudio.engine.stepping import UpdateTrace
from annstudio.model.arrays import Floats
from annstudio.model.network.graph import Graph
from annstudio.model.settings import Gradient, Optimizer, Rule

RATE = Symbol("α")
ADAM_DECAYS = (0.9, 0.999)
ADAM_FLOOR = 1e-8


def weight_symbol(graph: Graph, place: int, *, thresholds: bool) -> Symbol:
    name = graph.units[graph.owner[place]].id
    if place >= graph.link_count:
        return Symbol("t" if thresholds else "b", name)
    return Symbol("W", f"{graph.units[graph.source[place]].id},{name}")


def update_equations(trace: UpdateTrace, place: int, *, thresholds: bool) -> list[Equation]:
    """The last one gives the new weight."""
    before, settings = trace.before, trace.before.settings
    sign = before.graph.notation_sign(place, thresholds=thresholds)
    weight = weight_symbol(before.graph, place, thresholds=thresholds)
    old, new = sign * before.weights[place], sign * trace.after.weights[place]
    pull, pull_filled = _pull(trace, place, sign)
    optimizer = Optimizer.SGD if settings.rule is Rule.PERCEPTRON else settings.optimizer
    steps: list[Equation] = []
    if optimizer is Optimizer.SGD:
        change: Formula = [RATE, " · ", *pull]
        filled: Formula = [Number(settings.rate), " · ", *pull_filled]
        if settings.momentum and settings.rule is Rule.BACKPROP:
            change = [*change, " + ", Symbol("m"), " · ", Symbol("δ", "previous")]
            filled = [*filled, " + ", *product(settings.momentum, sign * _held(before.run.first_memory, place))]
    else:
        downhill = Symbol("d", weight.index)
        steps.append(Equation(downhill, pull, pull_filled, sign * _downhill(trace, place)))
        if optimizer is Optimizer.ADAM:
            change, filled = _adam(trace, place, sign, steps)
        else:
            # Where the slope has just turned, Rprop shrinks its step and rests for this epoch.
            size, direction = _held(trace.after.run.second_memory, place), np.sign(sign * trace.change[place])
            change, filled = ["step · direction"], product(size, direction)
    renewed = Symbol(f"{weight.letter}′", weight.index)
    return [*steps, Equation(renewed, [weight, " + ", *change], [Number(old, bare=True), " + ", *filled], new)]


def _held(memory: Floats | None, place: int) -> float:
    return 0.0 if memory is None else float(memory[place])


def _penalties(trace: UpdateTrace, place: int) -> list[tuple[Formula, float, float]]:
    """Each one's formula, strength and factor."""
    settings, weight = trace.before.settings, float(trace.before.weights[place])
    if settings.rule is Rule.PERCEPTRON or place >= trace.before.graph.link_count:
        return []
    both: list[tuple[Formula, float, float]] = [
        ([Symbol("λ", "2"), " · ", Symbol("W")], settings.l2, weight),
        ([Symbol("λ", "1"), " · sign(", Symbol("W"), ")"], settings.l1, float(np.sign(weight))),
    ]
    return [penalty for penalty in both if penalty[1]]


def _downhill(trace: UpdateTrace, place: int) -> float:
    return float(-trace.gradient[place] - sum(strength * factor for _, strength, factor in _penalties(trace, place)))


def _pull(trace: UpdateTrace, place: int, sign: float) -> tuple[Formula, Formula]:
    """Input times delta, over the batch, less the penalties."""
    graph, settings = trace.before.graph, trace.before.settings
    unit, is_link = graph.owner[place], place < graph.link_count
    inputs = trace.values[:, graph.source[place]] if is_link else np.full(len(trace.rows), sign)
    source = Symbol("a", graph.units[graph.source[place]].id) if is_link else Number(sign)
    formula: Formula = [source, " · ", Symbol("Err" if settings.rule is Rule.PERCEPTRON else "Δ", graph.units[unit].id)]
    filled = sum_of_products(inputs.tolist(), trace.deltas[:, unit].tolist())
    if trace.batch_size > 1:
        is_mean = settings.gradient is Gradient.MEAN
        formula = ["mean(", *formula, ")"] if is_mean else [Symbol("Σ", "rows"), " (", *formula, ")"]
        filled = ["(", *filled, f") / {trace.batch_size}" if is_mean else ")"]
    if penalties := _penalties(trace, place):
        formula = ["(", *joined(" − ", [formula, *(penalty[0] for penalty in penalties)]), ")"]
        filled = ["(", *joined(" − ", [filled, *(product(*penalty[1:]) for penalty in penalties)]), ")"]
    return formula, filled


def _adam(trace: UpdateTrace, place: int, sign: float, steps: list[Equation]) -> tuple[Formula, Formula]:
    """Adds the two running means to `steps`, whose last equation is the downhill slope."""
    downhill, before, after = steps[-1], trace.before.run, trace.after.run
    # The engine keeps the mean of the gradient, which points uphill.
    first = [-sign * _held(run.first_memory, place) for run in (before, after)]
    second = [_held(run.second_memory, place) for run in (before, after)]
    mean, spread = Symbol("M", downhill.name.index), Symbol("V", downhill.name.index)
    for symbol, decay, (old, new), power in ((mean, ADAM_DECAYS[0], first, ""), (spread, ADAM_DECAYS[1], second, "²")):
        kept, taken = f"{decay:g} · ", f" + {1 - decay:g} · "
        formula: Formula = [kept, Symbol(symbol.letter, "previous"), taken, downhill.name, power]
        steps.append(Equation(symbol, formula, [kept, Number(old), taken, Number(downhill.result), power], new))
    shares = [Number(1 - decay**after.updates) for decay in ADAM_DECAYS]

    def change(*parts: Symbol | Number) -> Formula:
        return [
            parts[0],
            " · (",
            parts[1],
            " / ",
            parts[2],
            ") / (√(",
            parts[3],
            " / ",
            parts[4],
            ") + ",
            parts[5],
            ")",
        ]

    return (
        change(RATE, mean, Symbol("c", "1"), spread, Symbol("c", "2"), Symbol("ε")),
        change(
            Number(trace.before.settings.rate),
            Number(first[1]),
            shares[0],
            Number(second[1]),
            shares[1],
            Number(ADAM_FLOOR),
        ),
    )
