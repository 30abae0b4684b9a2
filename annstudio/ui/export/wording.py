"""What a report says about the network, its training and its data."""

from annstudio.analysis.experiments.tables import layer_sizes, percent
from annstudio.analysis.scores.by_target import PART_NAMES
from annstudio.engine.metrics import Evaluation
from annstudio.files.report.blocks import Block, Facts, Grid, Note, cut_note
from annstudio.model.data.table import Role, Split
from annstudio.model.network.build import architecture_of
from annstudio.model.numbers import exact_text, tidy_text
from annstudio.model.project import Project
from annstudio.model.run import StopReason
from annstudio.model.settings import Settings, StopRule
from annstudio.model.words import counted, listed
from annstudio.ui.shell.settings_fields import SECTIONS, SUITED, SettingSpec
from annstudio.ui.table.encoding_text import empty_cells, rows_note, treatment

MOST_COLUMNS = 40


def headlines(project: Project, evaluation: Evaluation | None) -> dict[str, str]:
    found = {"layers": layer_sizes(project.graph), "weights": f"{int(project.graph.present.sum()):,}"}
    if project.table.row_count or project.run.has_begun:
        found |= {"epochs": f"{project.run.epoch:,}", "seed": str(project.settings.seed)}
    for part in reversed(Split):
        if evaluation and (score := evaluation.score(part)):
            name = PART_NAMES[part].lower()
            if score.accuracy is None:
                return found | {f"{name} error": tidy_text(score.error)}
            return found | {f"{name} accuracy": percent(score.accuracy, 1)}
    return found


def network_sentence(project: Project) -> str:
    graph = project.graph
    parts = [counted(len(graph.inputs), "input")]
    for units, noun in ((graph.hidden, "hidden unit"), (graph.outputs, "output")):
        kinds = listed(dict.fromkeys(graph.units[unit].activation.value for unit in units))
        parts.append(counted(len(units), noun) + f" ({kinds})" * bool(kinds))
    skips = ", some of which skip a layer" * architecture_of(graph).shortcuts
    return f"{listed(parts)}, joined by {counted(graph.link_count, 'link')}{skips}."


def training_blocks(project: Project, curve: list[Block]) -> list[Block]:
    if not project.table.row_count and not project.run.has_begun:
        return ["There are no rows and no record of training here, so the weights are given as they stand."]
    settings = project.settings
    groups = {
        title: {spec.caption: _setting(spec, settings) for spec in specs if spec.applies(settings)}
        for title, specs in SECTIONS.items()
    }
    note = [Note("These are the present settings. They may have been changed during the run.")] * project.run.has_begun
    damage = ["Noise has been added to the weights."] * (project.undamaged is not None)
    return [_ending(project), *damage, *curve, *note, Facts(groups)]


def _setting(spec: SettingSpec, settings: Settings) -> str:
    value = getattr(settings, spec.name)
    if spec.options:
        return spec.options.get(value) or counted(value, "row")
    return SUITED if value is None else str(value) if isinstance(value, int) else exact_text(value)


def _ending(project: Project) -> str:
    run, settings = project.run, project.settings
    epochs = counted(run.epoch, "epoch") + f" and {counted(run.row, 'row')}" * bool(run.row)
    if run.stopped is None:
        return f"Training was paused after {epochs}." if run.has_begun else "These weights have not been trained here."
    goal = f"every output was within {settings.tolerance:g} of its target"
    if settings.stop is StopRule.ERROR:
        goal = f"the error was under {settings.goal:g}"
    reason = {
        StopReason.SOLVED: f"it was solved: {goal}",
        StopReason.LIMIT: "it reached the epoch limit",
        StopReason.EARLY: f"the validation error had stopped falling. It went back to epoch {run.best_epoch:,}",
        StopReason.CYCLE: "the weights repeated, so the perceptron rule will never solve these rows",
        StopReason.DIVERGED: "it diverged. The last finite weights were kept",
    }[run.stopped]
    return f"Training stopped after {epochs} because {reason}."


def data_blocks(project: Project) -> list[Block]:
    table = project.table
    if not table.columns:
        return []
    said = [f"{table.name}:"] * bool(table.name) + [rows_note(project)]
    if recipe := table.recipe:
        said.append(f"They were generated with noise {recipe.noise:g} and seed {recipe.seed}.")
    said += [f"The targets come from the formula {table.formula}."] * bool(table.formula)
    by_role = sorted(table.columns, key=lambda column: (column.role is not Role.TARGET, column.role is Role.IGNORED))
    rows = [
        [column.name, column.role.value.capitalize(), treatment(project, column), empty_cells(project, column)]
        for column in by_role[:MOST_COLUMNS]
    ]
    return [
        " ".join(said),
        *cut_note(len(rows), len(table.columns), "columns", "The weights file (.json) holds the whole encoding."),
        Grid(["Column", "Role", "Encoding", "Empty cells"], rows, words=4),
    ]
