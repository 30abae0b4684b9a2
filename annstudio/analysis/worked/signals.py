"""The equations of a unit on one row: its sum and value on the way forward, and its delta on the way back."""

import numpy as np

from annstudio.analysis.worked.pieces import Equation, Formula, Number, Symbol, fill, joined, sum_of_products
from annstudio.model.arrays import Floats
from annstudio.model.network.activations import Activation
from annstudio.model.project import Project

T, O = Symbol("T"), Symbol("O")  # noqa: E741


def forward_equations(project: Project, unit: int, nets: Floats, values: Floats, *, thresholds: bool) -> list[Equation]:
    graph = project.graph
    name, links = graph.units[unit].id, graph.active_among(graph.links_into(unit))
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
    rule = project.settings.rule.record
    delta = Symbol(rule.delta_symbol, name)
    if np.isnan(targets[unit]):
        return Equation(delta, [], [], deltas[unit])
    residual: Formula = [Number(targets[unit], bare=True), " − ", Number(values[unit])]
    if not rule.follows_slope or project.settings.loss.record.needs_probabilities:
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
    name, links = graph.units[unit].id, graph.active_among(graph.links_from(unit))
    formula = [*_slope_symbol(name), " · ", Symbol("Σ", "i"), " ", Symbol("W", f"{name},i"), " · ", Symbol("Δ", "i")]
    blame = sum_of_products(project.weights[links].tolist(), deltas[graph.target[links]].tolist())
    filled = [*_slope_filled(graph.units[unit].activation, values[unit]), " · (", *blame, ")"]
    return Equation(Symbol("Δ", name), formula, filled, deltas[unit])


def _softmax_group(project: Project, unit: int) -> list[int]:
    return list(next(group for group in project.softmax_groups if unit in group))


def _activation_filled(project: Project, unit: int, nets: Floats) -> Formula:
    activation = project.graph.units[unit].activation

    def filled(net: float) -> Formula:
        return fill(activation.record.formula, lambda name: Number({"net": net, "minus_net": -net}[name], bare=True))

    if activation is Activation.SOFTMAX:
        return [*filled(nets[unit]), " / (", *joined(" + ", map(filled, nets[_softmax_group(project, unit)])), ")"]
    return filled(nets[unit])


def _slope_symbol(name: str) -> Formula:
    return [Symbol("g"), "′(", Symbol("in", name), ")"]


def _slope_filled(activation: Activation, value: float) -> Formula:
    numbers = {"value": value, "slope": activation.record.slope(value)}
    return fill(activation.record.slope_formula, lambda name: Number(numbers[name]))
