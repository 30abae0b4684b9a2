import numpy as np

from annstudio.model.data.table import Role
from annstudio.model.network.activations import Activation
from annstudio.model.network.graph import UnitKind
from annstudio.model.run import PER_WEIGHT_FIELDS


def check_project(project):
    """What must hold for a project after any edit."""
    graph, encoding, table = project.graph, project.encoding, project.table
    order = list(UnitKind)
    assert [unit.kind for unit in graph.units] == sorted((unit.kind for unit in graph.units), key=order.index)
    assert len(graph.index) == len(graph.units)
    assert len(graph.inputs) == len(encoding.inputs)
    assert len(graph.outputs) == sum(target.unit_count for target in encoding.targets)
    assert (graph.depth[graph.source] < graph.depth[graph.target]).all()
    assert len(np.unique(graph.source * len(graph.units) + graph.target)) == graph.link_count
    assert all(graph.units[unit].activation is not Activation.SOFTMAX for unit in graph.hidden)
    assert project.positions.shape == (len(graph.units), 2)
    assert np.isfinite(project.positions).all()
    for vector in (project.weights, project.undamaged, *(getattr(project.run, name) for name in PER_WEIGHT_FIELDS)):
        assert vector is None or (vector.shape == (graph.size,) and np.isfinite(vector).all())
    assert not project.weights[~graph.present].any()
    assert np.isfinite(project.run.curve.train).all()
    assert all(len(column.values) == table.row_count for column in table.columns)
    assert all(table.column(name).role is Role.INPUT for name in encoding.input_columns)
    assert all(table.column(target.column).role is Role.TARGET for target in encoding.targets)
