"""Boolean functions of any number of inputs, to stand in for a project's data."""

from dataclasses import replace

from annstudio.datasets.presets import PRESETS
from annstudio.model.data.table import Recipe, Table
from annstudio.model.network.activations import Activation
from annstudio.model.network.build import architecture_of, new_project
from annstudio.model.project import Project
from annstudio.model.settings import StopRule

RANDOM = "random"
FUNCTIONS = {RANDOM: "Random functions", "parity": "Parity", "majority": "Majority"}
SEED_OFFSET = 1_000_000
"""With the run's own seed, the function and the starting weights would come from the same random numbers."""


def function_table(function: str, inputs: int, seed: int) -> Table:
    """A random function is any of the 2^2^n with equal chance."""
    return PRESETS[function].make(Recipe(function, inputs, seed=(seed + SEED_OFFSET) % 2**62))


def on_function(project: Project, function: str, inputs: int) -> Project:
    """A network with the same hidden layers and settings, for that function."""
    shape, settings = architecture_of(project.graph), project.settings
    if not project.encoding.classifies or shape.output_activation is Activation.SOFTMAX:
        shape = replace(shape, output_activation=None)
    if settings.stop is StopRule.EARLY:
        settings = replace(settings, stop=StopRule.SOLVED)
    return new_project(function_table(function, inputs, settings.seed), shape, settings)
