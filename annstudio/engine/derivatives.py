"""Slopes and errors for analysis, from the loop that trains. Always in double precision, and without penalties."""

import numpy as np

from annstudio.engine import state as codes
from annstudio.engine.encoded_data import EncodedData, encode_rows, encoded_data
from annstudio.engine.state import TILE
from annstudio.engine.workspace import Workspace
from annstudio.model.arrays import Floats, Ints
from annstudio.model.errors import NotReadyError
from annstudio.model.progress import Progress, silent
from annstudio.model.project import Project
from annstudio.model.settings import Precision

WEIGHTS_PER_REPORT = 200_000_000


def gradient(project: Project, rows: Ints | None = None) -> Floats:
    """Per weight, frozen ones too: the slope of the mean loss over those rows of the table, or the training rows."""
    workspace = _workspace(project, rows)
    state = workspace.state
    while state.rows_done < state.training_rows:
        workspace.run(codes.PROBE)
    return workspace.gradient() / state.training_rows


def output_jacobian(project: Project, rows: Ints) -> Floats:
    """[row, output unit, weight]: the slope of each output against each weight, on those rows of the table."""
    graph, workspace = project.graph, _workspace(project, rows)
    state, targets = workspace.state, workspace.data.targets
    state.cross_entropy = False
    jacobian = np.empty((len(rows), len(graph.outputs), graph.size))
    for start in range(0, len(rows), TILE):
        count = min(TILE, len(rows) - start)
        span = slice(start, start + count)
        workspace.run(codes.PROBE)
        values = workspace.tile("values", count)
        for place, unit in enumerate(graph.outputs):
            # With one target that is missed by a known amount, the deltas are that output's slopes times the miss.
            residual = 1.0 + np.abs(values[:, unit])
            targets[span] = np.nan
            targets[span, place] = values[:, unit] + residual
            state.rows_done = start
            workspace.run(codes.PROBE)
            jacobian[span, place] = workspace.row_neg_gradients(count) / residual[:, None]
    return jacobian


def errors_at(
    project: Project, weight_vectors: Floats, rows: Ints | None = None, on_progress: Progress = silent
) -> Floats:
    """For each of [vector, weight], the mean loss over those rows or the training rows. It is always finite."""
    workspace = _workspace(project, rows)
    state = workspace.state
    vectors = np.ascontiguousarray(weight_vectors, np.float64).reshape(-1, project.graph.size)
    errors = np.empty(len(vectors))
    state.vector_size = project.graph.size
    step = max(1, WEIGHTS_PER_REPORT // (state.weight_count * max(TILE, state.training_rows)))
    for start in range(0, len(vectors), step):
        on_progress(start / len(vectors))
        state.vector_count = min(step, len(vectors) - start)
        workspace.attach(vectors=vectors[start:], errors=errors[start:], places=workspace.plan.places)
        workspace.run(codes.SURVEY)
    return np.nan_to_num(errors, nan=np.finfo(np.float64).max)


def _workspace(project: Project, rows: Ints | None) -> Workspace:
    data = _data(project, rows)
    if not data.training_count or not project.graph.outputs or not project.graph.inputs:
        raise NotReadyError("There is no error to measure: that needs an input, an output and a row with a target.")
    workspace = Workspace(project, data, Precision.DOUBLE)
    workspace.state.batch, workspace.state.perceptron = data.training_count, False
    return workspace


def _data(project: Project, rows: Ints | None) -> EncodedData:
    if rows is None:
        return encoded_data(project, Precision.DOUBLE)
    return encode_rows(project, np.asarray(rows), len(rows), Precision.DOUBLE)
