"""Harm a network reversibly, and measure how gracefully it fails."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import combinations

import numpy as np

from annstudio.analysis.effort import sample_of
from annstudio.analysis.scores.by_target import chief_part
from annstudio.engine.metrics import Score, evaluate
from annstudio.model.arrays import Bools, Floats, Ints
from annstudio.model.data.encode import encode_inputs
from annstudio.model.data.table import Split
from annstudio.model.edits.properties import change_links, change_units
from annstudio.model.errors import StudioError
from annstudio.model.network.graph import Graph
from annstudio.model.progress import Progress, silent
from annstudio.model.project import Project

MOST_LEVELS, MOST_TRIES, FEWEST_TRIES = 11, 70, 3
MOST_NOISE, NOISE_STEP = 100, 20
"""In per cent of the typical weight."""
WORK = 2e9
"""In multiplications, roughly. Setting up one try costs as much as `SETUP_ROWS` rows."""
SETUP_ROWS, FEWEST_ROWS = 100, 100


class Harm(Enum):
    UNITS = auto()
    LINKS = auto()
    NOISE = auto()


def _is_off(graph: Graph, harm: Harm) -> Bools:
    return graph.off if harm is Harm.LINKS else np.array([graph.units[unit].off for unit in graph.hidden], bool)


def most_of(graph: Graph, harm: Harm) -> int:
    return MOST_NOISE if harm is Harm.NOISE else len(_is_off(graph, harm))


def step_of(graph: Graph, harm: Harm) -> int:
    """How much one click adds."""
    return NOISE_STEP if harm is Harm.NOISE else max(1, round(most_of(graph, harm) / 20))


def amount_of(project: Project, harm: Harm) -> int:
    """The hidden units or the links that are off, or how far the weights have moved since before the noise."""
    if harm is not Harm.NOISE:
        return int(_is_off(project.graph, harm).sum())
    if project.undamaged is None:
        return 0
    moved = _typical(project.graph, project.weights - project.undamaged)
    return round(min(100 * moved / (_typical(project.graph, project.undamaged) or 1.0), 1e6))


def is_damaged(project: Project) -> bool:
    return project.undamaged is not None or bool(project.graph.off.any()) or any(u.off for u in project.graph.units)


def damage(project: Project, harm: Harm, amount: int, random: np.random.Generator) -> Project:
    """Bring that kind of harm to that amount. What is off already stays off, as far as the amount allows."""
    graph = project.graph
    if harm is Harm.NOISE:
        intact = project.weights if project.undamaged is None else project.undamaged
        weights = _noisy(graph, intact, amount, random) if amount else intact
        return project if weights is project.weights else _with_noise(project, weights, intact if amount else None)
    was_off = _is_off(graph, harm)
    order = np.argsort(random.random(len(was_off)) - was_off)
    if harm is Harm.LINKS:
        return change_links(change_links(project, order[amount:], off=False), order[:amount], off=True)
    units = (order + graph.hidden.start).tolist()
    return change_units(change_units(project, units[amount:], off=False), units[:amount], off=True)


def repair(project: Project) -> Project:
    """Everything on again, and the weights as they were before any noise."""
    if project.graph.off.any():
        project = change_links(project, np.flatnonzero(project.graph.off), off=False)
    project = change_units(project, range(len(project.graph.units)), off=False)
    return project if project.undamaged is None else _with_noise(project, project.undamaged, None)


def _with_noise(project: Project, weights: Floats, undamaged: Floats | None) -> Project:
    return replace(project, weights=np.where(project.graph.present, weights, 0.0), undamaged=undamaged)


def _typical(graph: Graph, weights: Floats) -> float:
    """The root mean square."""
    return math.sqrt((weights[graph.present].clip(-1e100, 1e100) ** 2).sum() / max(graph.present.sum(), 1))


def _noisy(graph: Graph, weights: Floats, amount: float, random: np.random.Generator) -> Floats:
    noise = random.normal(size=graph.size) * graph.present
    return weights + noise * (amount / 100 * (_typical(graph, weights) or 1.0) / (_typical(graph, noise) or 1.0))


@dataclass(frozen=True, eq=False)
class Decline:
    """Scores against the amount of harm: per cent correct, or the RMSE where the targets are numbers."""

    harm: Harm
    amounts: Ints
    mean: Floats
    lowest: Floats
    highest: Floats
    part: Split
    rows: int
    is_sampled: bool


def figure_of(score: Score) -> float | None:
    """What a `Decline` plots."""
    return score.rmse if score.accuracy is None else 100 * score.accuracy


def decline(project: Project, harm: Harm, on_progress: Progress = silent) -> Decline:
    """Of the repaired network. Where there are few ways to choose the victims, every one is tried."""
    project = repair(project)
    graph, part = project.graph, chief_part(project.table)
    if not graph.outputs or not len(all_rows := project.table.rows(part)):
        raise StudioError("Damage is measured on rows with targets. Choose a data set first.")
    if not (most := most_of(graph, harm)):
        victims = "hidden units" if harm is Harm.UNITS else "links"
        raise StudioError(f"This network has no {victims} to switch off. Choose another kind of damage.")
    amounts = np.unique(np.linspace(0, most, MOST_LEVELS).round().astype(np.int64))
    row_passes = WORK / (len(amounts) * (graph.size + 60 * len(graph.units)))
    rows = sample_of(all_rows, max(row_passes / 10, FEWEST_ROWS))
    tries = int(min(max(row_passes / (len(rows) + SETUP_ROWS), FEWEST_TRIES), MOST_TRIES))
    inputs = encode_inputs(project.encoding, project.table, rows)

    def score(weights: Floats) -> float:
        found = evaluate(replace(project, weights=weights), rows, inputs=inputs).score(part)
        if found is None or (figure := figure_of(found)) is None:
            raise StudioError("These rows have no values for the first target that is a number. Fill some in.")
        return figure

    summary = []
    for place, amount in enumerate(amounts.tolist()):
        scores: list[float] = []
        for weights in _harmed_weights(project, harm, amount, tries):
            on_progress((place + len(scores) / tries) / len(amounts))
            scores.append(score(weights))
        summary.append((np.mean(scores), min(scores), max(scores)))
    mean, lowest, highest = np.array(summary).T
    return Decline(harm, amounts, mean, lowest, highest, part, len(rows), len(rows) < len(all_rows))


def _harmed_weights(project: Project, harm: Harm, amount: int, tries: int) -> Iterator[Floats]:
    graph, random, most = project.graph, np.random.default_rng(0), most_of(project.graph, harm)
    if harm is Harm.NOISE:
        yield from (_noisy(graph, project.weights, amount, random) for _ in range(tries if amount else 1))
        return
    few = amount in (0, most) or (most <= tries and math.comb(most, amount) <= tries)
    drawn = (random.choice(most, amount, replace=False) for _ in range(tries))
    for victims in combinations(range(most), amount) if few else drawn:
        weights, cut = project.weights.copy(), np.array(victims, np.int64)
        if harm is Harm.UNITS:
            cut = np.flatnonzero(np.isin(graph.source, cut + graph.hidden.start))
        weights[cut] = 0.0
        yield weights
