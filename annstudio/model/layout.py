"""Where units stand on the canvas."""

import numpy as np

from annstudio.model.arrays import Floats
from annstudio.model.graph import Graph

COLUMN_GAP = 270.0
ROW_GAP = 94.0


def tidy_positions(graph: Graph) -> Floats:
    """One column per depth, each centred on the same line."""
    column = graph.depth.copy()
    for members in graph.layers.values():
        column[members] = column[members].max()
    positions = np.zeros((len(graph.units), 2))
    for place, depth in enumerate(np.unique(column)):
        units = np.flatnonzero(column == depth)
        positions[units, 0] = place * COLUMN_GAP
        positions[units, 1] = (np.arange(len(units)) - (len(units) - 1) / 2) * ROW_GAP
    return positions
