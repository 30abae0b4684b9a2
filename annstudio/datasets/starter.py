"""The project that the app opens with."""

from dataclasses import replace

from annstudio.datasets.truth_tables import truth_table
from annstudio.model.network.build import Architecture, new_project
from annstudio.model.project import Project
from annstudio.model.settings import Settings


def starter_project() -> Project:
    """XOR on 2-4-1: with only two hidden units, about one start in five fails."""
    table = replace(truth_table("AB", {"y": [0, 1, 1, 0]}, "XOR"), formula="A xor B")
    return new_project(table, Architecture(hidden=(4,)), Settings(shuffle=False))
