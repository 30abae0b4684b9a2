"""One update, with the numbers that went into it."""

from dataclasses import dataclass

import numpy as np

from annstudio.engine import job as codes
from annstudio.engine.job import TILE
from annstudio.engine.trainer import Trainer
from annstudio.model.arrays import Floats, Ints
from annstudio.model.project import Project

SHOWN_ROWS = 256


@dataclass(frozen=True, eq=False)
class UpdateTrace:
    before: Project
    after: Project
    batch_size: int
    rows: Ints
    """The table's rows in this batch, in the order used. Of a huge batch, only the first `SHOWN_ROWS`."""
    nets: Floats
    """[row, unit], like the three below. 0 for inputs."""
    values: Floats
    wanted: Floats
    """NaN for don't-cares, and for units that are not outputs."""
    deltas: Floats
    """Minus the slope of the row's loss against the unit's sum, with the sign of T - O. The perceptron's is T - O."""
    gradient: Floats
    """Per weight: minus input times delta, as the mean or sum over the whole batch. Without penalties."""
    change: Floats
    """Per weight: what the update added."""


def next_update(project: Project) -> UpdateTrace:
    """Only divergence stops a step, so one can step on from a finished run."""
    trainer = Trainer(project, stop_rules=False)
    trainer.advance(updates=0)
    machine, job, graph = trainer.machine, trainer.machine.job, project.graph
    first, size = job.row, min(job.batch, job.training_rows - job.row)
    shown = min(size, SHOWN_ROWS)

    # The measurement that ends an epoch reuses the work arrays, so the batch is probed before it is learnt.
    tiles: dict[str, list[Floats]] = {"nets": [], "values": [], "deltas": []}
    for start in range(0, size, TILE):
        machine.run(codes.PROBE)
        if start < shown:
            for name, found in tiles.items():
                found.append(machine.tile(name, min(TILE, size - start)))
    job.rows_done = 0
    nets, values, deltas = (np.nan_to_num(np.concatenate(found)[:shown]) for found in tiles.values())
    with np.errstate(over="ignore", invalid="ignore"):
        # Row by row, the kernels fold the gradient into the update and never store it.
        summed = 0.0 - machine.row_descents(1)[0] if job.row_by_row else machine.gradient()
    gradient = np.nan_to_num(summed) / (size if job.mean_gradient else 1)
    chosen = machine.order[first : first + shown].copy()
    wanted = np.full(values.shape, np.nan)
    wanted[:, graph.outputs.start :] = machine.examples.targets[chosen]

    trainer.advance(updates=1)
    after = trainer.snapshot()
    rows, change = machine.examples.rows[chosen], after.weights - project.weights
    return UpdateTrace(project, after, size, rows, nets, values, wanted, deltas, gradient, change)
