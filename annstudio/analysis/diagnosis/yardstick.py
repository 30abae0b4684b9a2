"""How well a table can be learnt at all, so that noise is not blamed on the network."""

import numpy as np

from annstudio.model.arrays import Floats

NEIGHBOURS = (1, 2, 5, 15)


def reachable_error(inputs: Floats, wanted: Floats) -> float:
    """The share of the targets' variance that the nearest rows, or a straight fit, leave unexplained on unseen rows."""
    targets = np.ma.masked_invalid(wanted).anom(axis=0).filled(0.0)
    if not (variance := float((targets**2).sum())):
        return 0.0
    spread = inputs.std(axis=0)
    points = (inputs - inputs.mean(axis=0))[:, spread > 0] / spread[spread > 0]
    return min(1.0, _by_neighbours(points, targets) / variance, _by_line(points, targets) / variance)


def _by_neighbours(points: Floats, targets: Floats) -> float:
    distances = (points**2).sum(axis=1) - 2 * points @ points.T
    np.fill_diagonal(distances, np.inf)
    nearest = distances.argsort(axis=1)[:, : len(points) - 1]
    return min(float(((targets[nearest[:, :count]].mean(axis=1) - targets) ** 2).sum()) for count in NEIGHBOURS)


def _by_line(points: Floats, targets: Floats) -> float:
    count, width = points.shape
    if count <= width + 1:
        return np.inf
    fitted = points @ np.linalg.lstsq(points, targets)[0]
    return float(((fitted - targets) ** 2).sum() * (count + width + 1) / (count - width - 1))
