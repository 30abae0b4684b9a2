"""Errors, accuracies and the other scores, named and rounded in one way."""

import numpy as np

from annstudio.analysis.scores.by_target import ClassScores, NumberScores, root_mean_square
from annstudio.engine.metrics import Evaluation, Score
from annstudio.model.data.table import Split
from annstudio.model.numbers import short_text, tidy_text

NOTHING = "–"
PART_NAMES = {Split.TRAIN: "Training", Split.VALIDATION: "Validation", Split.TEST: "Test"}
MEANINGS = {
    "Rows": "The rows that have a target",
    "Accuracy": "The share of those rows that the network gets right",
    "Baseline": "The accuracy of always answering the commonest class of the training rows",
    "RMSE": "The root of the mean squared error, in the target's own units",
    "R²": "1 is a perfect fit; 0 is no better than always answering the mean",
}


def percent(share: float | None, decimals: int = 1) -> str:
    """Only all is 100%, and only none is 0%."""
    if share is None:
        return NOTHING
    step = 10.0 ** -(decimals + 2)
    return f"{min(max(share, step), 1 - step):.{decimals}%}" if 0 < share < 1 else f"{share:.0%}"


def whole(value: float | None) -> str:
    return NOTHING if value is None else f"{value:,.0f}"


def error_text(value: float | None) -> str:
    return NOTHING if value is None else tidy_text(value)


def rows_correct(correct: int, rows: int) -> str:
    return f"{correct:,} of {rows:,} correct"


def score_line(part_name: str, score: Score) -> str:
    """`Training error 0.0021, 4 of 4 correct`"""
    said = f"{part_name} error {error_text(score.error)}"
    return said if score.correct is None else f"{said}, {rows_correct(score.correct, score.rows)}"


def figures(scores: ClassScores | NumberScores) -> dict[str, str]:
    """One target's scores on one part, under the names in `MEANINGS`."""
    rows = whole(len(scores.rows))
    if isinstance(scores, ClassScores):
        return {"Rows": rows, "Accuracy": percent(scores.accuracy), "Baseline": percent(scores.baseline)}
    r_squared = NOTHING if scores.r_squared is None else short_text(scores.r_squared, 3)
    return {"Rows": rows, "RMSE": error_text(scores.rmse), "R²": r_squared}


def headline(evaluation: Evaluation) -> dict[str, str]:
    """The name and value of the chief score, on the rows that training has seen least of. Empty without rows."""
    for part in reversed(Split):
        if score := evaluation.score(part):
            name = PART_NAMES[part].lower()
            if score.accuracy is None:
                return {f"{name} error": error_text(score.error)}
            return {f"{name} accuracy": percent(score.accuracy)}
    return {}


def tally(evaluation: Evaluation | None, target: int) -> tuple[str, str]:
    """How the network does on that target, over all rows that have it; and the widest that such a text can be."""
    if evaluation is None or not (known := ~np.isnan(evaluation.truth[:, target])).any():
        return "", ""
    truth, answers, count = evaluation.truth[:, target], evaluation.answers[:, target], int(known.sum())
    if not evaluation.project.encoding.targets[target].classes:
        return f"RMSE {error_text(root_mean_square(answers[known], truth[known]))}", "RMSE 0.000000"
    return rows_correct(int((answers == truth).sum()), count), rows_correct(count, count)
