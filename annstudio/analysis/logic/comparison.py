"""A function's size as a network, beside its size as a decision tree."""

from contextlib import suppress
from dataclasses import dataclass, replace

from annstudio.analysis.logic.networks import Form, build_network
from annstudio.analysis.logic.problem import problems_of
from annstudio.analysis.logic.separability import Separator, decide
from annstudio.analysis.logic.trees import TreeSize, smallest_tree
from annstudio.model.errors import LimitError
from annstudio.model.progress import Progress, silent
from annstudio.model.project import Project


@dataclass(frozen=True)
class Comparison:
    weights: dict[Form, int]
    """Biases included. One unit if that is enough, and otherwise each form that is within the limits."""
    tree: TreeSize


def compare(project: Project, target: int = 0, on_progress: Progress = silent) -> Comparison:
    alone = replace(project, encoding=replace(project.encoding, targets=project.encoding.targets[target : target + 1]))
    (problem,) = problems_of(alone.table, alone.encoding)
    tree = smallest_tree(problem.function(), on_progress)
    weights = {}
    if isinstance(decide(problem.points, problem.truths, on_progress), Separator):
        weights[Form.UNIT] = len(problem.names) + 1
    else:
        for form in (Form.CNF, Form.DNF, Form.GATES):
            with suppress(LimitError):
                weights[form] = int(build_network(alone, form, on_progress=on_progress).graph.present.sum())
    return Comparison(weights, tree)
