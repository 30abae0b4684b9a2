"""The networks and data that the training benchmark times."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from annstudio.datasets.truth_tables import input_rows
from annstudio.model.data.table import Column, ColumnKind, Role, table_of
from annstudio.model.network.activations import Activation
from annstudio.model.network.build import Architecture, new_project
from annstudio.model.settings import Settings, StopRule

RATE, MOMENTUM = 0.05, 0.9


@dataclass(frozen=True)
class Workload:
    """Sigmoid units, squared error, momentum, and the rows in order."""

    sizes: tuple[int, ...]
    rows: int
    batch: int

    @property
    def label(self):
        return f"{'-'.join(map(str, self.sizes))} | {f'all {self.rows:,}' if self.batch == self.rows else self.batch}"

    @property
    def data(self):
        return random_data(self.sizes[0], self.sizes[-1], self.rows)

    def project(self, layers=None, shape=None, table=None, **settings):
        """`layers` holds a matrix [source, unit] and a vector of biases for each layer."""
        fixed = {"rate": RATE, "momentum": MOMENTUM, "batch": self.batch, "shuffle": False, "init_range": None}
        settings = Settings(**{**fixed, "stop": StopRule.NONE, "epochs": 10**12, **settings})
        shape = Architecture(self.sizes[1:-1], **{"output_activation": Activation.SIGMOID, **(shape or {})})
        project = new_project(table or as_table(*self.data), shape, settings)
        return project if layers is None else replace(project, weights=as_vector(layers))


WORKLOADS = [
    Workload((2, 2, 1), 4, 1),
    *(Workload((2, 8, 8, 1), 500, batch) for batch in (1, 10, 500)),
    *(Workload((64, 32, 10), 1792, batch) for batch in (1, 32, 1792)),
    *(Workload((784, 100, 10), 2048, batch) for batch in (1, 64)),
]


@cache
def random_data(inputs, outputs, rows):
    """XOR for two inputs and four rows; otherwise dense inputs, labelled by a random teacher."""
    if (inputs, rows) == (2, 4):
        return input_rows(2).astype(np.float32), np.array([[0], [1], [1], [0]], np.float32)
    rng = np.random.default_rng(0)
    values = rng.uniform(-1, 1, (rows, inputs)).astype(np.float32)
    scores = np.sin(values @ rng.normal(size=(inputs, outputs)) * 3 / np.sqrt(inputs))
    return values, (scores > 0 if outputs == 1 else scores == scores.max(axis=1, keepdims=True)).astype(np.float32)


def as_table(inputs, targets, one_target=False):
    columns = [Column(f"x{n}", values.astype(float)) for n, values in enumerate(inputs.T)]
    if one_target:
        levels = tuple(f"class {n}" for n in range(targets.shape[1]))
        return table_of(
            *columns, Column("y", targets.argmax(1).astype(float), Role.TARGET, ColumnKind.CATEGORY, levels)
        )
    return table_of(*columns, *(Column(f"y{n}", y.astype(float), Role.TARGET) for n, y in enumerate(targets.T)))


def as_vector(layers):
    links = [np.asarray(matrix).T.ravel() for matrix, _ in layers]
    return np.concatenate([*links, np.zeros(len(layers[0][0])), *(biases for _, biases in layers)]).astype(float)
