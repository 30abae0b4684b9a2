"""Where a run stands, and why it stopped."""

from annstudio.model.numbers import tidy_text
from annstudio.model.project import Project
from annstudio.model.run import StopReason
from annstudio.model.settings import StopRule
from annstudio.model.words import counted, listed
from annstudio.text.scores import error_name

NEW_RUN = "Held-out rows must be new to the weights, so a new run begins from untrained ones."
ENDINGS = {
    StopReason.SOLVED: "solved",
    StopReason.LIMIT: "hit the limit",
    StopReason.EARLY: "stopped early",
    StopReason.CYCLE: "cycled",
    StopReason.DIVERGED: "diverged",
}


def run_sentence(project: Project) -> str:
    run = project.run
    if run.stopped is None and not run.has_begun:
        return "These weights have not been trained here."
    ending = ENDINGS[run.stopped].capitalize() if run.stopped else "Paused"
    said = f"{ending} after {counted(run.epoch, 'epoch')}" + (f" and {counted(run.row, 'row')}" if run.row else "")
    if run.stopped is StopReason.SOLVED:
        return f"{said}: {_goal_met(project)}."
    if run.stopped is StopReason.CYCLE:
        return f"{said}: the weights repeat, so the perceptron rule will never solve these rows."
    if run.stopped is StopReason.DIVERGED:
        return f"{said}. The last finite weights are kept."
    if (best := restored_epoch(project)) is not None:
        watched = "validation" if len(run.curve.validation) else "training"
        return f"{said}. The weights are those of epoch {best:,}, which had the lowest {watched} error."
    return f"{said}."


def restored_epoch(project: Project) -> int | None:
    """The epoch whose weights early stopping put back, if it did."""
    run = project.run
    restores = project.settings.stop is StopRule.EARLY and run.stopped in (StopReason.EARLY, StopReason.LIMIT)
    return run.best_epoch if restores and run.best is not None else None


def _goal_met(project: Project) -> str:
    """The tolerance is set in scaled units, and told in each target's own."""
    settings = project.settings
    if settings.stop is StopRule.ERROR:
        return f"the training {error_name(project.encoding)} is under {settings.goal:g}"
    margins = {
        target.column: tidy_text(settings.tolerance * (1 if target.classes else abs(target.scale)))
        for target in project.encoding.targets
    }
    shared = set(margins.values())
    within = listed(shared if len(shared) == 1 else (f"{margin} ({name})" for name, margin in margins.items()))
    return f"every output is within {within} of its target"
