"""The recipes in lesson files: what a step starts from, and what its answer does to the project."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from annstudio.datasets import presets
from annstudio.datasets.generators import GENERATORS, generate, usual_recipe
from annstudio.defaults.configure import apply_options
from annstudio.defaults.options import parse_option
from annstudio.model.data.table import Column, Recipe, Role, Table, table_of
from annstudio.model.edits.columns import use_table
from annstudio.model.edits.properties import set_weights
from annstudio.model.edits.structure import connect
from annstudio.model.edits.training import after_edit, reset, restart
from annstudio.model.edits.units import set_off
from annstudio.model.network.build import Architecture, new_project
from annstudio.model.progress import Progress, silent
from annstudio.model.project import Project
from annstudio.model.settings import Settings
from annstudio.teaching.goals import weight_place

Moves: TypeAlias = Mapping[str, Any]
"""Made in the order of `made`, whatever order they are written in. Keys that only the window knows are passed over."""


def made(project: Project, moves: Moves, on_progress: Progress = silent) -> Project:
    before = project
    if "data" in moves:
        project = before = new_project(_table(moves["data"]), Architecture(), Settings(shuffle=False))
    if "table" in moves:
        project = use_table(project, _table(moves["table"]))
    if moves.get("reset"):
        project = reset(project)
    if "options" in moves:
        project = apply_options(project, dict(parse_option(*word.split("=")) for word in moves["options"].split()))
    if "fill" in moves:
        project = restart(project, np.full(project.graph.size, float(moves["fill"])), untrained=True)
    for unit, weights in moves.get("weights", {}).items():
        for source, weight in weights.items():
            project = _with_weight(project, source, unit, weight)
    if "off" in moves:
        project = set_off(project, project.graph.hidden, (), False)
        project = set_off(project, [project.graph.index[name] for name in moves["off"]], (), True)
    return _computed(after_edit(before, project), moves, on_progress)


def _with_weight(project: Project, source: str, unit: str, weight: float) -> Project:
    if source != "bias":
        index = project.graph.index
        project = connect(project, [index[source]], [index[unit]])
    place = weight_place(project, f"bias of {unit}" if source == "bias" else f"{source} → {unit}")
    return project if place is None else set_weights(project, place, weight)


def _computed(project: Project, moves: Moves, on_progress: Progress) -> Project:
    """The moves that take work. Each imports what it needs, so that starting a lesson stays quick."""
    if "build" in moves:
        from annstudio.analysis.logic.networks import Form, build_network

        project = build_network(project, Form(moves["build"]), on_progress=on_progress)
    if moves.get("train"):
        from annstudio.engine.trainer import train

        project = train(project, on_progress)
    if "prune" in moves:
        from annstudio.analysis.pruning.path import prune
        from annstudio.analysis.pruning.saliency import Method

        project = after_edit(project, prune(project, Method.DAMAGE, moves["prune"], on_progress=on_progress))
    if asked := moves.get("experiment"):
        from annstudio.analysis.experiments.runner import Runner
        from annstudio.analysis.experiments.study import plan_study
        from annstudio.model.experiment import Design, Factor

        varied = tuple(Factor(name, tuple(values)) for name, values in asked.get("vary", {}).items())
        study = plan_study(project, Design(asked["repeats"], asked.get("folds", 0), varied), on_progress=on_progress)
        project = replace(project, experiments=(*project.experiments, Runner(study).run(on_progress)))
    return project


def _table(data: str | Mapping[str, Any]) -> Table:
    """A function of two inputs by name; or `preset` with a recipe's fields; or `formula`; or `columns`."""
    if isinstance(data, str):
        return presets.two_input_function(data)
    if "formula" in data:
        from annstudio.analysis.logic.formula import function_of
        from annstudio.analysis.logic.networks import formula_table
        from annstudio.analysis.logic.parser import parse

        return formula_table(data["formula"], function_of(parse(data["formula"])))
    if "columns" in data:
        *inputs, target = (Column(name, np.array(cells, np.float64)) for name, cells in data["columns"].items())
        return table_of(*inputs, replace(target, role=Role.TARGET), name=data["name"])
    key, changes = data["preset"], {name: data[name] for name in ("size", "noise", "seed") if name in data}
    if key in GENERATORS:
        return generate(replace(usual_recipe(key), **changes), data.get("held_out"))
    return presets.PRESETS[key].make(replace(Recipe(key, presets.PRESETS[key].size), **changes))
