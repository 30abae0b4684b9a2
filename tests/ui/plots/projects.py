"""Small projects whose pictures are known."""

import numpy as np

from annstudio.datasets import presets
from annstudio.model.data.encoding import Scaling
from annstudio.model.data.fitting import fit_encoding
from annstudio.model.data.table import Column, ColumnKind, Role, table_of
from annstudio.model.edits.properties import set_weights
from annstudio.model.network.activations import Activation
from annstudio.model.network.build import Architecture, new_project
from annstudio.model.settings import Settings


def numbers(target="y", **columns):
    roles = {name: Role.TARGET if name == target else Role.INPUT for name in columns}
    return table_of(*(Column(name, np.array(cells, float), roles[name]) for name, cells in columns.items()))


def one_unit(table, weights, bias, activation=Activation.STEP, scaling=Scaling.NONE, biases=True):
    shape = Architecture(output_activation=activation, biases=biases)
    project = new_project(table, shape, Settings(), fit_encoding(table, scaling))
    return set_weights(project, [*range(len(weights)), project.graph.size - 1], [*weights, bias])


def gate(weights=(1, 1), bias=-1.5, name="AND", **options):
    return one_unit(presets.two_input_function(name), weights, bias, **options)


def xor_by_hand():
    """h1 is OR, h2 is NAND, and y is their AND."""
    project = new_project(presets.two_input_function("XOR"), Architecture((2,)), Settings())
    return set_weights(project, [0, 1, 2, 3, 4, 5, 8, 9, 10], [10, 10, -10, -10, 10, 10, -5, 15, -15])


def three_classes(names=("left", "middle", "right"), shift=0.0):
    """The classes lie at x = -2, 0 and 2; the network divides them at -1 and 1 + shift."""
    kind = Column("kind", np.array([0, 0, 1, 1, 2, 2.0]), Role.TARGET, ColumnKind.CATEGORY, names)
    table = numbers(x=[-2, -2.2, 0, 0.2, 2, 3], z=[2, 5, 2, 5, 2, 5]).with_column(kind)
    weights = [-4, 0, 0, 0, 4, 0, 0, 0, -4, 0, -4 * (1 + shift)]
    return set_weights(new_project(table, Architecture(), Settings()), range(11), weights)
