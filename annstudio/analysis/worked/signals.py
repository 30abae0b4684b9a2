"""The equations of a unit on one row: its sum and value on the way forward, and its delta on the way back."""

import numpy as np

from annstudio.analysis.worked.pieces import Equation, Formula, Number, Power, Symbol, joined, product, sum_of_products
from annstudio.model.arrays import Floats, Ints
from annstudio.model.network.graph import Activation, Graph
from annstudio.model.project import Project
from annstudio.model.settings import Loss, Rule

T, O = Symbol("T"), Symbol("O")  # noqa: E741


def slope(activation: Activation, value: float) -> float:
    """g′(in), from the unit's value. For softmax, the slope against the unit's own sum."""
    if activation in (Activation.SIGMOID, Activation.SOFTMAX):
        return value * (1 - value)
    if activation is Activation.TANH:
        return 1 - value * value
    return float(activation is Activation.LINEAR or (activation is Activation.RELU and value > 0))


def forward_equations(project: Project, unit: int, nets: Floats, values: Floats, *, thresholds: bool) -> list[Equation]:
    graph = project.graph
    name, links = graph.units[unit].id, _working(graph, graph.links_into(unit))
    net = Symbol("in", name)
    formula: Formula = [Symbol("Σ", "j"), " ", Symbol("W", f"j,{name}"), " · ", Symbol("a", "j")]
    filled = sum_of_products(project.weights[links].tolist(), values[graph.source[links]].tolist())
    if graph.units[unit].has_bias:
        bias = project.weights[graph.bias_index(unit)]
        formula = [*formula, " − " if thresholds else " + ", Symbol("t" if thresholds else "b", name)]
        filled = [*filled, " − " if thresholds else " + ", Number(-bias if thresholds else bias)]
    squashed: Formula = [f"{graph.units[unit].activation}(", net, ")"]
    return [
        Equation(net, formula, filled, nets[unit]),
        Equation(Symbol("a", name), squashed, _activation_filled(project, unit, nets), values[unit]),
    ]


def output_delta(project: Project, unit: int, values: Floats, targets: Floats, deltas: Floats) -> Equation:
    name, activation = project.graph.units[unit].id, project.graph.units[unit].activation
    is_perceptron = project.settings.rule is Rule.PERCEPTRON
    delta = Symbol("Err" if is_perceptron else "Δ", name)
    if np.isnan(targets[unit]):
        return Equation(delta, [], [], deltas[unit])
    residual: Formula = [Number(targets[unit], bare=True), " − ", Number(values[unit])]
    if is_perceptron or project.settings.loss is Loss.CROSS_ENTROPY:
        return Equation(delta, [T, " − ", O], residual, deltas[unit])
    if activation is Activation.SOFTMAX:
        group = _softmax_group(project, unit)
        shared = sum_of_products(values[group].tolist(), (targets - values)[group].tolist())
        each: Formula = [Symbol("O", "k"), " · (", Symbol("T", "k"), " − ", Symbol("O", "k"), ")"]
        formula: Formula = [O, " · (", T, " − ", O, " − ", Symbol("Σ", "k"), " ", *each, ")"]
        return Equation(delta, formula, [Number(values[unit]), " · (", *residual, " − (", *shared, "))"], deltas[unit])
    formula = [*_slope_symbol(name), " · (", T, " − ", O, ")"]
    return Equation(delta, formula, [*_slope_filled(activation, values[unit]), " · (", *residual, ")"], deltas[unit])


def hidden_delta(project: Project, unit: int, values: Floats, deltas: Floats) -> Equation:
    graph = project.graph
    name, links = graph.units[unit].id, _working(graph, graph.links_from(unit))
    formula = [*_slope_symbol(name), " · ", Symbol("Σ", "i"), " ", Symbol("W", f"{name},i"), " · ", Symbol("Δ", "i")]
    blame = sum_of_products(project.weights[links].tolist(), deltas[graph.target[links]].tolist())
    filled = [*_slope_filled(graph.units[unit].activation, values[unit]), " · (", *blame, ")"]
    return Equation(Symbol("Δ", name), formula, filled, deltas[unit])


def _working(graph: Graph, links: Ints) -> Ints:
    return links[graph.active[links]]


def _softmax_group(project: Project, unit: int) -> list[int]:
    return list(next(group for group in project.softmax_groups if unit in group))


def _activation_filled(project: Project, unit: int, nets: Floats) -> Formula:
    activation, net = project.graph.units[unit].activation, Number(nets[unit], bare=True)
    if activation is Activation.SIGMOID:
        return ["1 / (1 + ", Symbol("e"), Power([Number(-nets[unit], bare=True)]), ")"]
    if activation is Activation.SOFTMAX:
        powers: list[Formula] = [
            [Symbol("e"), Power([Number(nets[other], bare=True)])] for other in _softmax_group(project, unit)
        ]
        return [Symbol("e"), Power([net]), " / (", *joined(" + ", powers), ")"]
    if activation is Activation.RELU:
        return ["max(0, ", net, ")"]
    return [] if activation is Activation.LINEAR else [f"{activation}(", net, ")"]


def _slope_symbol(name: str) -> Formula:
    return [Symbol("g"), "′(", Symbol("in", name), ")"]


def _slope_filled(activation: Activation, value: float) -> Formula:
    if activation is Activation.SIGMOID:
        return [Number(value), " · (1 − ", Number(value), ")"]
    if activation is Activation.TANH:
        return ["(1 − ", Number(value), "²)"]
    return product(slope(activation, value))
