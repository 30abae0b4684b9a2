"""Projects for tests: random acyclic graphs, and small ones written out by hand."""

from dataclasses import replace

import numpy as np

from annstudio.model.data.table import Column, ColumnKind, Role, Split, table_of
from annstudio.model.methods import Loss
from annstudio.model.network.activations import Activation
from annstudio.model.network.build import Architecture, new_project
from annstudio.model.network.graph import Graph, Unit, UnitKind
from annstudio.model.settings import Settings

SMOOTH = (Activation.SIGMOID, Activation.TANH, Activation.LINEAR)


def numeric_table(inputs, targets):
    inputs, targets = np.array(inputs, float), np.array(targets, float)
    columns = [Column(f"x{n + 1}", values.copy()) for n, values in enumerate(inputs.T)]
    columns += [Column(f"y{n + 1}", values.copy(), Role.TARGET) for n, values in enumerate(targets.T)]
    return table_of(*columns)


def small_project(inputs, targets, hidden=(), weights=None, output=Activation.SIGMOID, biases=True, **settings):
    """Layered, with the rows in order. `weights` is one number for all, or a whole weight vector."""
    shape = Architecture(hidden, output_activation=output, biases=biases)
    project = new_project(numeric_table(inputs, targets), shape, Settings(**{"shuffle": False, **settings}))
    if weights is None:
        return project
    return replace(project, weights=np.where(project.graph.present, np.array(weights, float), 0.0))


def random_project(seed, *, rows=None, hidden=None, inputs=None, validation=0.0, flaws=True, **settings):
    """Shortcuts, mixed activations, softmax and shuffled links. `flaws` adds frozen and dead parts and don't-cares."""
    rng = np.random.default_rng(seed)
    rows = rows or int(rng.integers(3, 12))
    settings = Settings(**{"seed": seed, "rate": 0.05, "momentum": 0.5, **settings})
    table = _random_table(rng, rows, inputs or int(rng.integers(1, 5)), flaws)
    parts = np.where(np.arange(rows) >= rows * (1 - validation), Split.VALIDATION, Split.TRAIN).astype(np.uint8)
    project = new_project(replace(table, parts=parts), Architecture(), settings)

    def pick(options):
        return options[rng.integers(len(options))]

    def flaw():
        return bool(flaws and rng.random() < 0.15)

    ends, first_hidden = project.graph.units, len(project.graph.inputs)
    kinds = (*SMOOTH, Activation.RELU)
    middle = [
        Unit(f"h{n}", UnitKind.HIDDEN, pick(kinds), 0, not flaw(), flaw(), flaw())
        for n in range(rng.integers(0, 9) if hidden is None else hidden)
    ]
    output_kinds = (Activation.SIGMOID,) if settings.loss is Loss.CROSS_ENTROPY else SMOOTH
    outputs = [
        unit if unit.activation is Activation.SOFTMAX else replace(unit, activation=pick(output_kinds))
        for unit in ends[first_hidden:]
    ]
    units = (*ends[:first_hidden], *middle, *outputs)
    # Hidden units get their levels at random, so their order in the graph is not an order of computing.
    level = np.concatenate([np.zeros(first_hidden), rng.integers(1, 4, len(middle)), np.full(len(outputs), 9)])
    linked = (level[:, None] < level) & (rng.random((len(units), len(units))) < 0.7)
    linked[0, -1] = True
    source, target = rng.permutation(np.argwhere(linked)).T.copy()
    needed = (source == 0) & (target == len(units) - 1)
    frozen, off = (rng.random((2, len(source))) < 0.15) & flaws & ~needed
    graph = Graph(units, source, target, frozen, off)
    spread = 1.5 / np.sqrt(1 + np.bincount(target, minlength=len(units)))[graph.owner]
    weights = np.where(graph.present, rng.uniform(-1, 1, graph.size) * spread, 0.0)
    return replace(project, graph=graph, weights=weights, positions=rng.uniform(0, 500, (len(units), 2)))


def _random_table(rng, rows, inputs, gaps):
    columns = [Column(f"x{n}", rng.uniform(-1, 1, rows)) for n in range(inputs)]
    for number in range(rng.integers(1, 4)):
        kind = rng.integers(3)
        values = rng.uniform(0, 1, rows) if kind == 0 else rng.integers(0, kind + 1, rows).astype(float)
        values[1:][(rng.random(rows - 1) < 0.15) & gaps] = np.nan
        category = {"kind": ColumnKind.CATEGORY, "levels": ("a", "b", "c")} if kind == 2 else {}
        columns.append(Column(f"y{number}", values, Role.TARGET, **category))
    return table_of(*columns)
