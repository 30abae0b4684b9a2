"""Read the lessons in resources/lessons: one TOML file each, named `<place>-<key>.toml`."""

import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from annstudio.model.exercise import Exercise, Goal, Lock
from annstudio.model.progress import Progress, silent
from annstudio.model.project import Project
from annstudio.resources import resource_path
from annstudio.teaching.goals import parse_goal
from annstudio.teaching.moves import Moves, made


@dataclass(frozen=True, eq=False)
class Step:
    text: str
    task: str
    goals: tuple[Goal, ...]
    hint: str
    answer: str
    solve: Moves
    """What the answer does."""
    after: str
    """What to take from it, shown once it is done."""
    start: Moves = field(default_factory=dict)
    """With `data` it makes a new project; otherwise it goes on from the step before."""
    choices: tuple[str, ...] = ()
    picture: str = ""
    output: str = "boundary"
    """The Output tab to bring forward."""
    then: str = ""
    """The tab or page to bring forward once it is done."""


@dataclass(frozen=True, eq=False)
class Lesson:
    key: str
    title: str
    part: str
    show: tuple[str, ...]
    """The controls that it needs. The rest are put away."""
    locks: tuple[Lock, ...]
    steps: tuple[Step, ...]
    thresholds: bool
    """The notation that its words use."""

    def begin(self, number: int, previous: Project, on_progress: Progress = silent) -> Project:
        """That step's project, given the one with which the step before was finished."""
        step = self.steps[number]
        exercise = Exercise(self.title, step.task, self.locks, step.goals, lesson=self.key, step=number)
        return replace(made(previous, step.start, on_progress), exercise=exercise)

    def ready_project(self, number: int, on_progress: Progress = silent) -> Project:
        """That step's project, as if those before it had been finished with their own answers."""
        if "data" in self.steps[number].start:
            return self.begin(number, Project(), on_progress)
        solve = self.steps[number - 1].solve
        finished = made(self.ready_project(number - 1, on_progress), {**solve, "train": solve.get("play")}, on_progress)
        return self.begin(number, finished, on_progress)


@cache
def lesson_paths() -> dict[str, Path]:
    """By key, in teaching order."""
    return {path.stem.partition("-")[2]: path for path in sorted(resource_path("lessons").glob("*.toml"))}


@cache
def load_lesson(key: str) -> Lesson:
    entries = tomllib.loads(lesson_paths()[key].read_text("utf-8"))
    steps = tuple(_step(**step) for step in entries["step"])
    locks = tuple(map(Lock, entries["locks"]))
    thresholds = entries.get("thresholds", False)
    return Lesson(key, entries["title"], entries["part"], tuple(entries["show"]), locks, steps, thresholds)


def _step(**entries: Any) -> Step:
    """A question has `choices` and the number of the `right` one, in place of goals and what solves them."""
    if choices := tuple(entries.pop("choices", ())):
        right = entries.pop("right")
        entries |= {"goals": [f"choice = {right}"], "solve": {"choose": right}, "answer": f"{choices[right - 1]}."}
    entries |= {"goals": tuple(map(parse_goal, entries["goals"])), "choices": choices}
    return Step(**entries)
