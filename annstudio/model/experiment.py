"""The results of experiments, as saved with a project."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Experiment:
    name: str
