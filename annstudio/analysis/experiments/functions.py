"""Boolean functions of any number of inputs, to stand in for a project's data."""

from dataclasses import replace

import numpy as np

from annstudio.model.build import new_project, shape_of
from annstudio.model.graph import Activation
from annstudio.model.project import Project
from annstudio.model.settings import StopRule
from annstudio.model.table import Table
from annstudio.model.truth import input_rows, truth_table, variable_names

RANDOM = "random"
FUNCTIONS = {RANDOM: "Random functions", "parity": "Parity", "majority": "Majority"}
FUNCTION_STREAM = 0xB001
"""Keeps a function's random numbers apart from those of the weights."""


def function_table(function: str, inputs: int, seed: int) -> Table:
    """A random function is any of the 2^2^n with equal chance. Majority is true at a tie."""
    if function == RANDOM:
        name = f"Random function {seed}"
        targets = np.random.default_rng([seed, FUNCTION_STREAM, inputs]).integers(2, size=2**inputs)
    else:
        name, ones = FUNCTIONS[function], input_rows(inputs).sum(axis=1)
        targets = ones % 2 if function == "parity" else 2 * ones >= inputs
    return truth_table(variable_names(inputs), {"y": targets}, name)


def on_function(project: Project, function: str, inputs: int) -> Project:
    """A network with the same hidden layers and settings, for that function."""
    shape, settings = shape_of(project.graph), project.settings
    if not project.encoding.classifies or shape.output_activation is Activation.SOFTMAX:
        shape = replace(shape, output_activation=None)
    if settings.stop is StopRule.EARLY:
        settings = replace(settings, stop=StopRule.SOLVED)
    return new_project(function_table(function, inputs, settings.seed), shape, settings)
