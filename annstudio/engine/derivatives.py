"""Slopes and errors for analysis, from the loop that trains. Always in double precision, and without penalties."""

import numpy as np

from annstudio.engine import job as codes
from annstudio.engine.examples import Examples, encode_examples, examples_of
from annstudio.engine.job import TILE
from annstudio.engine.machine import Machine
from annstudio.model.arrays import Floats, Ints
from annstudio.model.errors import NotReadyError
from annstudio.model.progress import Report, silent
from annstudio.model.project import Project
from annstudio.model.settings import Precision

WEIGHTS_PER_REPORT = 200_000_000


def gradient(project: Project, rows: Ints | None = None) -> Floats:
    """Per weight, frozen ones too: the slope of the mean loss over those rows of the table, or the training rows."""
    machine = _machine(project, rows)
    job = machine.job
    while job.rows_done < job.training_rows:
        machine.run(codes.PROBE)
    return machine.gradient() / job.training_rows


def output_jacobian(project: Project, rows: Ints) -> Floats:
    """[row, output unit, weight]: the slope of each output against each weight, on those rows of the table."""
    graph, machine = project.graph, _machine(project, rows)
    job, targets = machine.job, machine.examples.targets
    job.cross_entropy = False
    jacobian = np.empty((len(rows), len(graph.outputs), graph.size))
    for start in range(0, len(rows), TILE):
        count = min(TILE, len(rows) - start)
        span = slice(start, start + count)
        machine.run(codes.PROBE)
        values = machine.tile("values", count)
        for place, unit in enumerate(graph.outputs):
            # With one target that is missed by a known amount, the deltas are that output's slopes times the miss.
            miss = 1.0 + np.abs(values[:, unit])
            targets[span] = np.nan
            targets[span, place] = values[:, unit] + miss
            job.rows_done = start
            machine.run(codes.PROBE)
            jacobian[span, place] = machine.row_descents(count) / miss[:, None]
    return jacobian


def errors_at(project: Project, weight_vectors: Floats, rows: Ints | None = None, report: Report = silent) -> Floats:
    """For each of [vector, weight], the mean loss over those rows or the training rows. It is always finite."""
    machine = _machine(project, rows)
    job = machine.job
    vectors = np.ascontiguousarray(weight_vectors, np.float64).reshape(-1, project.graph.size)
    errors = np.empty(len(vectors))
    job.vector_size = project.graph.size
    step = max(1, WEIGHTS_PER_REPORT // (job.weight_count * max(TILE, job.training_rows)))
    for start in range(0, len(vectors), step):
        report(start / len(vectors))
        job.vector_count = min(step, len(vectors) - start)
        machine.attach(vectors=vectors[start:], errors=errors[start:], places=machine.plan.places)
        machine.run(codes.SURVEY)
    return np.nan_to_num(errors, nan=np.finfo(np.float64).max)


def _machine(project: Project, rows: Ints | None) -> Machine:
    examples = _examples(project, rows)
    if not examples.training_count or not project.graph.outputs or not project.graph.inputs:
        raise NotReadyError("There is no error to measure: that needs an input, an output and a row with a target.")
    machine = Machine(project, examples, Precision.DOUBLE)
    machine.job.batch, machine.job.perceptron = examples.training_count, False
    return machine


def _examples(project: Project, rows: Ints | None) -> Examples:
    if rows is None:
        return examples_of(project, Precision.DOUBLE)
    return encode_examples(project, np.asarray(rows), len(rows), Precision.DOUBLE)
