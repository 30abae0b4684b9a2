"""The project that the app opens with."""

from annstudio.datasets.presets import two_input_function
from annstudio.model.network.build import Architecture, new_project
from annstudio.model.project import Project
from annstudio.model.settings import Settings


def starter_project() -> Project:
    """XOR on 2-4-1: with only two hidden units, about one start in five fails."""
    return new_project(two_input_function("XOR"), Architecture(hidden=(4,)), Settings(shuffle=False))
