"""The four changes of shape that all other network edits are made of. Weights and run state follow their links."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from annstudio.model import limits
from annstudio.model.arrays import Bools, Floats, Ints
from annstudio.model.errors import LinkError
from annstudio.model.network.graph import Graph, Unit, UnitKind
from annstudio.model.network.initializers import random_weights
from annstudio.model.project import Project
from annstudio.model.run import PER_WEIGHT_FIELDS

NEW = -1


def arrange_units(project: Project, units: Sequence[Unit], origins: Sequence[int], positions: Floats) -> Project:
    """Make `units` the network's units. `origins` gives each one's old index, or `NEW`; the rest go, with their links.

    The caller keeps the encoding in step with the inputs and outputs.
    """
    limits.UNITS.check(len(units))
    old, origin = project.graph, np.array(origins, np.int64)
    moved_to = np.full(len(old.units), NEW)
    moved_to[origin[origin != NEW]] = np.flatnonzero(origin != NEW)
    kept = np.flatnonzero((moved_to[old.source] != NEW) & (moved_to[old.target] != NEW))
    graph = Graph(tuple(units), moved_to[old.source[kept]], moved_to[old.target[kept]], old.frozen[kept], old.off[kept])
    biases = np.where(origin == NEW, NEW, origin + old.link_count)
    return replace(_carry_over(project, graph, np.concatenate([kept, biases])), positions=positions)


def add_hidden_units(project: Project, units: Sequence[Unit], positions: ArrayLike) -> Project:
    """They come after the hidden units that are there already, and have no links."""
    old, at = project.graph.units, project.graph.hidden.stop
    origins = [*range(at), *[NEW] * len(units), *range(at, len(old))]
    places = np.concatenate([project.positions[:at], np.reshape(positions, (-1, 2)), project.positions[at:]])
    return arrange_units(project, [*old[:at], *units, *old[at:]], origins, places)


def check_links(graph: Graph, sources: Sequence[int], targets: Sequence[int]) -> None:
    """Say why these units cannot all feed those, if they cannot."""
    for unit in (graph.units[source] for source in sources):
        if unit.kind is UnitKind.OUTPUT:
            raise LinkError(f"{unit.id} is an output, and outputs feed nothing.")
    for unit in (graph.units[target] for target in targets):
        if unit.kind is UnitKind.INPUT:
            raise LinkError(f"{unit.id} is an input: its value comes from the table, not from a link.")
    if both := set(sources) & set(targets):
        raise LinkError(f"{graph.units[min(both)].id} cannot feed itself: that would make a cycle.")
    downstream = graph.reached_from(list(targets))
    for source in sources:
        if downstream[source]:
            upstream = graph.reached_from([source], backwards=True)
            feeder = next(graph.units[target].id for target in targets if upstream[target])
            raise LinkError(f"That link would make a cycle: {feeder} already feeds {graph.units[source].id}.")


def connect(project: Project, sources: Sequence[int], targets: Sequence[int]) -> Project:
    """Link each of these units to each of those, where there is no link yet. New links come last."""
    old = project.graph
    check_links(old, sources, targets)
    wanted = np.zeros((len(old.units), len(old.units)), bool)
    wanted[np.ix_(np.array(targets, np.int64), np.array(sources, np.int64))] = True
    wanted[old.target, old.source] = False
    limits.LINKS.check(old.link_count + int(np.count_nonzero(wanted)))
    target, source = np.nonzero(wanted)
    return add_links(project, source, target) if len(source) else project


def add_links(project: Project, source: Ints, target: Ints) -> Project:
    """Add links, pair by pair, that the caller knows to be new and legal. They get random weights."""
    old, unset = project.graph, np.zeros(len(source), bool)
    limits.LINKS.check(old.link_count + len(source))
    frozen, off = np.append(old.frozen, unset), np.append(old.off, unset)
    graph = Graph(old.units, np.append(old.source, source), np.append(old.target, target), frozen, off)
    return _carry_over(project, graph, np.insert(np.arange(old.size), old.link_count, np.full(len(source), NEW)))


def remove_links(project: Project, links: Collection[int] | Ints) -> Project:
    old = project.graph
    stays: Bools = np.ones(old.size, bool)
    stays[np.fromiter(links, np.int64)] = False
    kept = stays[: old.link_count]
    graph = Graph(old.units, old.source[kept], old.target[kept], old.frozen[kept], old.off[kept])
    return _carry_over(project, graph, np.flatnonzero(stays))


def _carry_over(project: Project, graph: Graph, origin: Ints) -> Project:
    """`origin` gives each new weight's old place. A new weight is random, and its optimiser state is 0."""
    is_new = origin == NEW
    fresh = random_weights(graph, project.settings, draw=graph.size) if is_new.any() else 0.0

    def follow(vector: Floats | None, new: Floats | float) -> Floats | None:
        return None if vector is None else np.where(is_new, new, np.append(vector, 0.0)[origin])

    vectors = {n: follow(getattr(project.run, n), 0.0 if n.endswith("memory") else fresh) for n in PER_WEIGHT_FIELDS}
    weights = follow(project.weights, fresh)
    assert weights is not None
    run = replace(project.run, **vectors)  # type: ignore[arg-type]
    return replace(project, graph=graph, weights=weights, run=run, undamaged=follow(project.undamaged, fresh))
