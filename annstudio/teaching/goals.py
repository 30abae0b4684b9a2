"""Judge goals. A goal compares one measure, of the project or of what the window shows, with a value."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from annstudio.analysis.scores.by_target import chief_part
from annstudio.model.arrays import Ints
from annstudio.model.data.encoding import Encoding
from annstudio.model.data.table import Split, Table
from annstudio.model.errors import StudioError
from annstudio.model.exercise import Exercise, Goal, Relation
from annstudio.model.network.build import architecture_of
from annstudio.model.numbers import exact_text
from annstudio.model.progress import Progress, silent
from annstudio.model.project import Project
from annstudio.teaching.scoring import Result, measure, yardstick_of
from annstudio.text.scores import error_name, error_text, percent, rmse_name

Value: TypeAlias = float | str | None

SIZES = {"hidden_units": "hidden unit", "hidden_layers": "hidden layer", "weights": "weight"}
SCORES = ("accuracy", "error", "rmse")
"""These and the sizes can be worked out again from a network alone, so they are what a teacher may ask for."""

MEASURES: dict[str, Callable[[Project], Value]] = {
    "hidden_units": lambda p: len(p.graph.hidden),
    "hidden_layers": lambda p: len(architecture_of(p.graph).hidden),
    "weights": lambda p: int(p.graph.present.sum()),
    "inputs": lambda p: len(p.graph.inputs),
    "units_off": lambda p: sum(p.graph.units[unit].off for unit in p.graph.hidden),
    "activation": lambda p: architecture_of(p.graph).activation,
    "output_activation": lambda p: architecture_of(p.graph).output_activation,
    "table": lambda p: p.table.name,
    "epoch": lambda p: p.run.epoch,
    "rows_seen": lambda p: p.run.epoch * len(p.table.rows(Split.TRAIN)) + p.run.row,
    "stopped": lambda p: p.run.stopped,
    "at_best": lambda p: p.run.epoch > 0 and p.run.best is not None and np.array_equal(p.weights, p.run.best),
    "experiment_runs": lambda p: max((int((e.outcomes > 0).sum()) for e in p.experiments), default=0),
    "experiment_varies": lambda p: next((f.name for e in p.experiments[-1:] for f in e.design.varied), ""),
    "experiment_folds": lambda p: max((abs(e.design.folds) for e in p.experiments), default=0),
}
COMPARISONS: dict[Relation, tuple[Callable[[Any, Any], bool], str]] = {
    Relation.IS: (operator.eq, "exactly"),
    Relation.AT_MOST: (operator.le, "at most"),
    Relation.AT_LEAST: (operator.ge, "at least"),
    Relation.UNDER: (operator.lt, "under"),
    Relation.OVER: (operator.gt, "over"),
}
GOAL = re.compile(r"(.+?) (<=|>=|<|>|=) (.+)")


@dataclass(frozen=True)
class Verdict:
    goal: Goal
    value: Value
    met: bool | None
    """None where the goal needs rows that this copy does not hold."""


def parse_goal(text: str) -> Goal:
    """As lessons write them: `accuracy = 1`, `stopped = solved`, `bias of y < 0`."""
    if not (found := GOAL.fullmatch(text)):
        raise StudioError(f"'{text}' is not a goal. Write it like 'hidden_units <= 2'.")
    name, relation, value = found.groups()
    return Goal(name, Relation(relation), float(value) if re.fullmatch(r"-?\d+(\.\d+)?", value) else value)


def rows_for(exercise: Exercise, table: Table, *, withheld: bool) -> Ints:
    """A lesson goes by the window's headline. Students choose their own split, so an exercise takes all given rows."""
    if exercise.lesson:
        return table.rows(chief_part(table))
    kept_back = (table.parts == Split.TEST) & exercise.is_teachers & exercise.withholds
    return np.flatnonzero(table.labelled & (kept_back == withheld))


def judge(
    exercise: Exercise, project: Project, view: Mapping[str, Value] | None = None, on_progress: Progress = silent
) -> list[Verdict]:
    """Raises `StudioError` if a goal needs answers that the network cannot give."""

    @cache
    def result(withheld: bool) -> Result | None:
        rows = rows_for(exercise, project.table, withheld=withheld)
        return measure(project, exercise.yardstick or yardstick_of(project), rows, on_progress)

    def verdict(goal: Goal) -> Verdict:
        if goal.withheld and not exercise.is_teachers:
            return Verdict(goal, None, None)
        if goal.measure in SCORES:
            value = getattr(result(goal.withheld), goal.measure, None)
        else:
            value = view[goal.measure] if view and goal.measure in view else _measured(project, goal.measure)
        comparable = value is not None and isinstance(value, str) == isinstance(goal.value, str)
        return Verdict(goal, value, comparable and bool(COMPARISONS[goal.relation][0](value, goal.value)))

    return [verdict(goal) for goal in exercise.goals]


def _measured(project: Project, name: str) -> Value:
    """One of `MEASURES`, a setting, or a weight as the window names it."""
    if name in MEASURES:
        return MEASURES[name](project)
    if name in (settings := asdict(project.settings)):
        return settings[name]  # type: ignore[no-any-return]
    place = weight_place(project, name)
    return None if place is None else float(project.weights[place])


def weight_place(project: Project, name: str) -> int | None:
    """`A → y` or `bias of y`."""
    graph, (source, _, target) = project.graph, name.partition(" → ")
    if source in graph.index and target in graph.index:
        return graph.find_link(graph.index[source], graph.index[target])
    unit = graph.index.get(name.removeprefix("bias of "))
    return None if unit is None else graph.bias_index(unit)


def goal_text(goal: Goal, exercise: Exercise) -> str:
    relation, rows = COMPARISONS[goal.relation][1], "withheld rows" if goal.withheld else "given rows"
    if isinstance(goal.value, str) or goal.measure not in (*SCORES, *SIZES):
        return f"{goal.measure} {goal.relation} {value_text(goal, goal.value)}"
    if goal.measure in ("error", "rmse"):
        encoding = exercise.yardstick.encoding if exercise.yardstick else Encoding()
        name = error_name(encoding).capitalize() if goal.measure == "error" else rmse_name(encoding)
        return f"{name} {relation} {exact_text(goal.value)} on the {rows}"
    if goal.measure in SIZES:
        noun = SIZES[goal.measure] + ("" if goal.value == 1 else "s")
        return f"{relation.capitalize()} {goal.value:,.10g} {noun}"
    if goal.value == 1 and goal.relation in (Relation.IS, Relation.AT_LEAST):
        return f"All {rows if goal.withheld else 'rows'} right"
    return f"{relation.capitalize()} {100 * goal.value:.10g}% of the {rows} right"


def value_text(goal: Goal, value: Value) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if goal.measure == "accuracy":
        # A share that falls short is never rounded up to the goal.
        short = not isinstance(goal.value, str) and 0 < value < goal.value
        return percent(max(min(value, float(goal.value) - 0.001), 0.001) if short else value)
    if goal.measure in ("error", "rmse"):
        return error_text(value)
    return f"{value:,.0f}" if goal.measure in SIZES else f"{value:.4g}"
