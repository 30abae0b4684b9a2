"""Edits of the settings and of the run."""

from dataclasses import replace
from typing import Any

import numpy as np

from annstudio.model.arrays import Floats
from annstudio.model.network.initializers import random_weights
from annstudio.model.project import Project
from annstudio.model.run import KeptRun, RunState
from annstudio.model.settings import ALL_ROWS, Loss, Optimizer, Rule, Settings

TRAINING_PARTS = ("table", "encoding", "graph", "settings", "weights", "run")
USUAL_RATES = {Optimizer.SGD: 0.1, Optimizer.ADAM: 0.01, Optimizer.RPROP: 0.1}


def change_settings(project: Project, **changes: Any) -> Project:
    old, settings = project.settings, replace(project.settings, **changes)
    if settings == old:
        return project
    run = project.run
    if (settings.optimizer, settings.rule) != (old.optimizer, old.rule):
        # One optimiser's memory means nothing to another.
        run = replace(run, first_memory=None, second_memory=None, updates=0)
    return replace(project, settings=settings, run=run)


def change_method(project: Project, **changes: Any) -> Project:
    """Change settings as the window does: what has to go with a choice comes with it."""
    old = project.settings
    optimizer = changes.get("optimizer", old.optimizer)
    if optimizer is not old.optimizer:
        # A rate that suits one optimiser is far off for another.
        changes = {
            "rate": USUAL_RATES[optimizer],
            **({"batch": ALL_ROWS} if optimizer is Optimizer.RPROP else {}),
        } | changes
    if changes.get("rule", old.rule) is Rule.PERCEPTRON and old.rule is not Rule.PERCEPTRON:
        changes = {"loss": Loss.SQUARED, "batch": 1} | changes
    project = change_settings(project, **changes)
    redraws = (project.settings.seed, project.settings.init_range) != (old.seed, old.init_range)
    return reseed(project, project.settings.seed) if redraws and not project.run.has_begun else project


def restart(project: Project, weights: Floats) -> Project:
    """Begin a new run from these weights. The run so far stays as the previous one."""
    previous = kept_run(project) if project.run.epoch else project.previous_run
    weights = np.where(project.graph.present, weights, 0.0)
    return replace(project, weights=weights, run=RunState(), previous_run=previous, undamaged=None)


def reset(project: Project) -> Project:
    """Back to the weights that this run began with."""
    return project if project.run.start is None else restart(project, project.run.start)


def reseed(project: Project, seed: int | None = None) -> Project:
    """New random weights, from that seed or the next one. Frozen weights keep their values."""
    settings = replace(project.settings, seed=project.settings.seed + 1 if seed is None else seed)
    weights = np.where(project.graph.held, project.weights, random_weights(project.graph, settings))
    return replace(restart(project, weights), settings=settings)


def with_best_weights(project: Project) -> Project:
    run = project.run
    if (best := run.best) is None:
        return project
    # A new curve object says that the run has been seen to, so its best epoch outlives the edit.
    run = replace(
        run,
        curve=replace(run.curve),
        row=0,
        stopped=None,
        last=None,
        anchor=None,
        first_memory=None,
        second_memory=None,
        updates=0,
    )
    return replace(project, weights=best, run=run)


def kept_run(project: Project) -> KeptRun:
    return KeptRun(run_name(project.settings), project.run.curve)


def run_name(settings: Settings) -> str:
    if settings.optimizer is Optimizer.SGD:
        return f"rate {settings.rate:g}, momentum {settings.momentum:g}"
    return f"{settings.optimizer.capitalize()}, rate {settings.rate:g}"


def trains_alike(one: Project, other: Project) -> bool:
    """They differ at most in what training does not look at, such as the layout."""
    return all(getattr(one, part) is getattr(other, part) for part in TRAINING_PARTS)


def after_edit(before: Project, after: Project) -> Project:
    """Drop what a run had concluded, once an edit has changed the problem or the weights under it."""
    same_problem = all(getattr(before, part) is getattr(after, part) for part in ("table", "encoding", "graph"))
    same_error = same_problem and before.settings.loss is after.settings.loss
    untouched = same_error and before.weights is after.weights and before.settings == after.settings
    run = after.run
    if untouched or run.start is None or run.curve is not before.run.curve:
        return after
    run = replace(run, stopped=None, anchor=None, anchor_epoch=run.epoch)
    if not run.has_begun:
        return replace(after, run=RunState())
    if not (same_error and before.weights is after.weights):
        run = replace(run, best=None, best_error=None, best_epoch=run.epoch, start_error=None)
    if before.table is not after.table or before.settings.batch != after.settings.batch:
        run = replace(run, row=0)
    return replace(after, run=run)
