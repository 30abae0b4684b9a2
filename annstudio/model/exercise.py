"""What a lesson or a teacher asks of a project."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Exercise:
    title: str
