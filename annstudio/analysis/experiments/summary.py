"""The statistics of an experiment's conditions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annstudio.analysis.experiments.factors import conditions_of
from annstudio.model.data.table import Split
from annstudio.model.experiment import OUTCOMES, Experiment
from annstudio.model.run import StopReason

Z_95 = 1.959964
NEARLY_AS_FEW = 1.25
"""A setting that fails no more than this many times as often as the surest one can still win by being quicker."""


@dataclass(frozen=True)
class Pooled:
    """Over all the rows that the runs were scored on, so that a larger fold counts for more."""

    error: float | None
    """Without the runs that diverged. None if all did."""
    accuracy: float | None


@dataclass(frozen=True)
class Summary:
    values: tuple[str, ...]
    """Of the varied factors."""
    runs: int
    """Those that have been made."""
    ended: dict[StopReason, int]
    mean_epochs: float | None
    """Of the solved runs, as is the median."""
    median_epochs: float | None
    scores: dict[Split, Pooled]

    @property
    def solved(self) -> int:
        return self.ended[StopReason.SOLVED]

    @property
    def share(self) -> float | None:
        return self.solved / self.runs if self.runs else None

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.solved, self.runs)


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """The 95% interval for a share. Unlike the normal approximation, it holds up at 0% and 100%."""
    if not trials:
        return 0.0, 1.0
    centre = successes + Z_95**2 / 2
    reach = Z_95 * math.sqrt(successes * (trials - successes) / trials + Z_95**2 / 4)
    low, high = (centre - reach) / (trials + Z_95**2), (centre + reach) / (trials + Z_95**2)
    return low if successes else 0.0, high if successes < trials else 1.0


def summarise(experiment: Experiment) -> list[Summary]:
    return [_summary(experiment, number, values) for number, values in enumerate(conditions_of(experiment.design))]


def _summary(experiment: Experiment, condition: int, values: tuple[str, ...]) -> Summary:
    outcomes = experiment.outcomes[condition]
    counts = np.bincount(outcomes, minlength=len(OUTCOMES))
    epochs = experiment.epochs[condition, outcomes == OUTCOMES.index(StopReason.SOLVED)]
    steady = outcomes != OUTCOMES.index(StopReason.DIVERGED)
    scores = {}
    for part in Split:
        rows, correct = experiment.rows[condition, :, part], experiment.correct[condition, :, part]
        if total := int(rows.sum()):
            weights = rows * steady
            error = float(experiment.errors[condition, :, part] @ (weights / weights.sum())) if weights.any() else None
            scores[part] = Pooled(error, None if correct.min() < 0 else int(correct.sum()) / total)
    mean, median = (float(epochs.mean()), float(np.median(epochs))) if len(epochs) else (None, None)
    ended = {outcome: int(counts[OUTCOMES.index(outcome)]) for outcome in StopReason}
    return Summary(values, int(counts[1:].sum()), ended, mean, median, scores)


def held_out_part(summaries: Sequence[Summary]) -> Split | None:
    """The folds or a test file where there are any, or else the validation rows. One that all conditions have wins."""
    having = {part: sum(part in summary.scores for summary in summaries) for part in (Split.TEST, Split.VALIDATION)}
    return max(having, key=having.__getitem__) if any(having.values()) else None


def judging_part(experiment: Experiment, summaries: Sequence[Summary]) -> Split | None:
    """The unseen rows by which settings are chosen. A test file never chooses, or it would no longer be a test."""
    if experiment.design.folds or not len(experiment.base.table.rows(Split.TEST)):
        return held_out_part(summaries)
    return Split.VALIDATION if any(Split.VALIDATION in summary.scores for summary in summaries) else None


def best_condition(experiment: Experiment, summaries: Sequence[Summary]) -> int | None:
    """The best on unseen rows. Without any, the quickest of those that are solved most often."""
    part = judging_part(experiment, summaries)
    failing = {number: 1 - summary.solved / summary.runs for number, summary in enumerate(summaries) if summary.runs}
    bearable = NEARLY_AS_FEW * min(failing.values(), default=0.0)

    def badness(number: int) -> tuple[float, ...]:
        summary = summaries[number]
        score = summary.scores.get(part or Split.TRAIN, Pooled(None, None))
        diverged = summary.ended[StopReason.DIVERGED] / summary.runs
        fit = -(score.accuracy or 0.0), diverged, math.inf if score.error is None else score.error
        return fit if part else (max(failing[number], bearable), summary.median_epochs or math.inf, *fit)

    return min(failing, key=badness, default=None)
