"""A first answer in floats, for tables with many inputs. Nothing is believed until it has been checked exactly."""

import numpy as np
from scipy.optimize import linprog

from annstudio.model.arrays import Floats, Ints, no_ints
from annstudio.model.progress import Progress


def estimate(points: Floats, signs: Floats, on_progress: Progress) -> tuple[Floats | None, Ints]:
    """Weights that seem to separate the classes, or else None and the rows that seem to rule them out."""
    width = points.shape[1]
    spread = np.abs(points).max(axis=0)
    spread[spread == 0] = 1.0
    batch = 4 * width
    rows = np.unique(np.linspace(0, len(points) - 1, batch).astype(np.int64))
    while True:
        on_progress(len(rows) / (len(rows) + 4 * batch))
        # The widest margin for weights within -1..1. The unknowns are the weights, the bias and the margin.
        signed = np.column_stack([points[rows] / spread, np.ones(len(rows))]) * signs[rows, None]
        result = linprog(
            [0] * (width + 1) + [-1],
            A_ub=np.column_stack([-signed, np.ones(len(rows))]),
            b_ub=np.zeros(len(rows)),
            bounds=[(-1, 1)] * width + [(None, None), (None, width)],
            method="highs-ds",
        )
        if not result.success:
            return None, no_ints()
        if result.x[-1] < 1e-9:
            return None, rows[result.ineqlin.marginals < -1e-12]
        weights = result.x[:width] / spread
        sums = signs * (points @ weights + result.x[width])
        short = np.setdiff1d(np.flatnonzero(sums < result.x[-1] / 2), rows)
        if not len(short):
            return weights, no_ints()
        rows = np.union1d(rows, short[np.argsort(sums[short])[:batch]])
