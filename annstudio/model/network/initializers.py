"""Random starting weights."""

import numpy as np

from annstudio.model.arrays import Floats
from annstudio.model.network.graph import Graph
from annstudio.model.project import Project
from annstudio.model.settings import Settings


def random_weights(graph: Graph, settings: Settings, draw: int = 0, *, seed: int | None = None) -> Floats:
    """The start that the seed gives. Another `draw` gives other numbers from the same seed."""
    uniform = np.random.default_rng([settings.seed if seed is None else seed, draw]).uniform(-1.0, 1.0, graph.size)
    spread = _suited_range(graph) if settings.init_range is None else settings.init_range
    return np.where(graph.present, uniform * spread, 0.0) + 0.0


def starts_from_seed(project: Project) -> bool:
    """The run's starting weights are those that its seed and start range give. Frozen ones do not count."""
    graph, start = project.graph, project.start_weights
    free = graph.present & ~graph.held
    return bool(free.any()) and np.array_equal(start[free], random_weights(graph, project.stages[0].settings)[free])


def _suited_range(graph: Graph) -> Floats:
    """Glorot's range, which keeps the size of the signal about level from layer to layer."""
    fan_in = np.bincount(graph.target, minlength=len(graph.units))
    width = np.bincount(graph.depth)[graph.depth]
    return np.asarray(np.sqrt(6.0 / (fan_in + width))[graph.owner])
