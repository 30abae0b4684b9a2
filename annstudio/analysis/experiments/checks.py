"""What the rest of the program takes for granted about an experiment, checked for one that came from a file."""

import math

import numpy as np

from annstudio.analysis.experiments.factors import conditions_of, parse_value
from annstudio.model.data.table import Split
from annstudio.model.errors import StudioError
from annstudio.model.experiment import OUTCOMES, Experiment


def check_experiment(experiment: Experiment) -> None:
    design, outcomes, grid = experiment.design, experiment.outcomes, experiment.curve_epochs
    if any(len(factor.values) != 1 for factor in design.fixed) or not all(factor.values for factor in design.varied):
        raise StudioError("each fixed option needs one value, and each varied one at least one.")
    for factor in (*design.varied, *design.fixed):
        for value in factor.values:
            parse_value(factor.name, value)
    conditions = len(conditions_of(design))
    scores = experiment.rows, experiment.correct, experiment.errors
    if not (
        outcomes.ndim == 2
        and outcomes.size
        and outcomes.shape == experiment.epochs.shape == (conditions, outcomes.shape[1])
        and all(array.shape == (*outcomes.shape, len(Split)) for array in scores)
        and grid.shape == (max(grid.size, 1),)
        and experiment.bands.shape == (conditions, 3, grid.size)
    ):
        raise StudioError("the results must hold a row for each combination of settings and a column for each run.")
    counts_fit = (
        outcomes.max() < len(OUTCOMES) and min(experiment.epochs.min(), experiment.rows.min(), grid.min() - 1) >= 0
    )
    finite = np.isfinite(experiment.errors).all() and np.isfinite(experiment.bands).all()
    if not (counts_fit and finite and math.isfinite(experiment.seconds)):
        raise StudioError("a result is out of range.")
