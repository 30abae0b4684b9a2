"""How well a network does on one target, part by part, in terms that can be compared with guessing."""

from dataclasses import dataclass

import numpy as np

from annstudio.engine.metrics import Evaluation
from annstudio.model.arrays import Floats, Ints
from annstudio.model.data.table import Split


@dataclass(frozen=True, eq=False)
class Scored:
    """The rows that have a value for the target. Classes are given by their positions."""

    rows: Ints
    truth: Floats
    answers: Floats


@dataclass(frozen=True, eq=False)
class ClassScores(Scored):
    correct: int
    baseline: float
    """The accuracy of always answering the class that is commonest in the training rows."""

    @property
    def accuracy(self) -> float:
        return self.correct / len(self.rows)

    def confusion(self, classes: int) -> Ints:
        """[actual, predicted]. A row of a class that the network has no output for is in no cell."""
        cells = (self.truth * classes + self.answers)[self.truth >= 0].astype(np.int64)
        return np.bincount(cells, minlength=classes**2).reshape(classes, classes)

    def rows_in(self, actual: int, predicted: int) -> Ints:
        return self.rows[np.flatnonzero((self.truth == actual) & (self.answers == predicted))]


@dataclass(frozen=True, eq=False)
class NumberScores(Scored):
    rmse: float
    """In the user's units."""
    r_squared: float | None
    """None where the actual values are all the same."""


def part_scores(evaluation: Evaluation, target: int) -> dict[Split, ClassScores | NumberScores]:
    """For the parts that have rows."""
    parts, truth = evaluation.project.table.parts[evaluation.rows], evaluation.truth[:, target]
    known = ~np.isnan(truth)
    trained_on = truth[(parts == Split.TRAIN) & (truth >= 0)]
    classes = evaluation.project.encoding.targets[target].classes
    commonest = int(np.bincount(trained_on.astype(np.int64), minlength=1).argmax()) if classes else 0
    scores: dict[Split, ClassScores | NumberScores] = {}
    for part in Split:
        if (chosen := known & (parts == part)).any():
            rows, actual, answers = evaluation.rows[chosen], truth[chosen], evaluation.answers[chosen, target]
            if classes:
                correct, baseline = int((actual == answers).sum()), float((actual == commonest).mean())
                scores[part] = ClassScores(rows, actual, answers, correct, baseline)
            else:
                error, spread = root_mean_square(answers, actual), root_mean_square(actual, actual.mean())
                ratio = min(error / spread, 1e150) if actual.min() < actual.max() else None
                scores[part] = NumberScores(rows, actual, answers, error, None if ratio is None else 1 - ratio**2)
    return scores


def root_mean_square(one: Floats, other: Floats | np.float64) -> float:
    """Of their differences. Halving and dividing first keeps a diverged network's answers from overflowing."""
    halves = one / 2 - other / 2
    size = float(np.abs(halves).max(initial=0.0))
    return min(float(np.sqrt(np.mean((halves / size) ** 2))) * size * 2, 1e308) if size else 0.0
