"""Training one number at a time, straight from the textbook. It shares no arithmetic with the engine."""

import math

from annstudio.model.data.encode import encode_answers, encode_inputs, true_answers
from annstudio.model.data.table import Split

FUNCTIONS = {
    "sigmoid": (lambda net: 1 / (1 + math.exp(-net)), lambda out: out * (1 - out)),
    "tanh": (math.tanh, lambda out: 1 - out * out),
    "relu": (lambda net: max(net, 0.0), lambda out: float(out > 0)),
    "linear": (lambda net: net, lambda out: 1.0),
    "softmax": (math.exp, None),
}


def sign(number):
    return int(number > 0) - int(number < 0)


def row_gradient(project, weights, inputs, targets):
    graph = project.graph
    links = [(k, int(graph.source[k]), int(graph.target[k])) for k in range(graph.link_count) if graph.active[k]]
    order = sorted(range(len(inputs), len(graph.units)), key=lambda unit: graph.depth[unit])
    out = dict(enumerate(inputs))
    for unit in order:
        net = weights[graph.bias_index(unit)] + sum(weights[k] * out[a] for k, a, b in links if b == unit)
        out[unit] = FUNCTIONS[graph.units[unit].activation][0](net)
    for group in project.softmax_groups:
        total = sum(out[unit] for unit in group)
        out.update({unit: out[unit] / total for unit in group})
    miss = {unit: 0.0 if math.isnan(t) else out[unit] - t for unit, t in zip(graph.outputs, targets, strict=True)}
    blame = {}
    for unit in reversed(order):
        slope = FUNCTIONS[graph.units[unit].activation][1]
        if unit not in miss:
            blame[unit] = slope(out[unit]) * sum(weights[k] * blame[b] for k, a, b in links if a == unit)
        elif project.settings.loss == "cross-entropy":
            blame[unit] = miss[unit]
        elif slope:
            blame[unit] = miss[unit] * slope(out[unit])
        else:
            group = next(group for group in project.softmax_groups if unit in group)
            blame[unit] = sum(miss[other] * out[other] * ((other == unit) - out[unit]) for other in group)
    return {k: out[a] * blame[b] for k, a, b in links} | {graph.bias_index(unit): blame[unit] for unit in order}


def reference_weights(project, epochs):
    """After that many epochs with the rows in order."""
    graph, settings, table, encoding = project.graph, project.settings, project.table, project.encoding
    chosen = table.rows(Split.TRAIN)
    targets = encode_answers(encoding, project.output_activations, true_answers(encoding, table, chosen))
    rows = list(zip(encode_inputs(encoding, table, chosen).tolist(), targets.tolist(), strict=True))
    size = len(rows) if settings.optimizer == "rprop" else settings.batch or len(rows)
    weights, first, second = project.weights.tolist(), [0.0] * graph.size, [0.0] * graph.size
    batches = [rows[start : start + size] for start in range(0, len(rows), size)] * epochs
    for time, batch in enumerate(batches, 1):
        found = [row_gradient(project, weights, *row) for row in batch]
        for k in (k for k in range(graph.size) if graph.trainable[k]):
            slope = sum(one[k] for one in found) / (len(batch) if settings.gradient == "mean" else 1)
            if k < graph.link_count:
                slope += settings.l2 * weights[k] + settings.l1 * sign(weights[k])
            if settings.optimizer == "sgd":
                first[k] = settings.momentum * first[k] - settings.rate * slope
                weights[k] += first[k]
            elif settings.optimizer == "adam":
                first[k], second[k] = 0.9 * first[k] + 0.1 * slope, 0.999 * second[k] + 0.001 * slope**2
                mean, square = first[k] / (1 - 0.9**time), second[k] / (1 - 0.999**time)
                weights[k] -= settings.rate * mean / (math.sqrt(square) + 1e-8)
            else:
                turn = sign(first[k]) * sign(slope)
                step = second[k] or settings.rate
                second[k] = {1: min(step * 1.2, 50), 0: step, -1: max(step / 2, 1e-6)}[turn]
                first[k] = 0.0 if turn < 0 else slope
                weights[k] -= sign(first[k]) * second[k]
    return weights
