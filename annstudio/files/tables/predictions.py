"""A network's answers as a table: a column per target, then `output:ID` per output unit."""

from dataclasses import replace

import numpy as np

from annstudio.engine.metrics import evaluate
from annstudio.files.weights.description import empty_table
from annstudio.model.data.table import Column, ColumnKind, Table, table_of
from annstudio.model.progress import Progress, silent
from annstudio.model.project import Project
from annstudio.model.words import counted, listed


def prediction_names(project: Project) -> list[str]:
    outputs = [f"output:{project.graph.units[unit].id}" for unit in project.graph.outputs]
    return [target.column for target in project.encoding.targets] + outputs


def predictions_table(project: Project, rows: Table, on_progress: Progress = silent) -> Table:
    evaluation = evaluate(replace(project, table=rows), on_progress=on_progress)
    answers = [
        Column(t.column, values, kind=ColumnKind.CATEGORY if t.classes else ColumnKind.NUMBER, levels=t.classes)
        for t, values in zip(project.encoding.targets, evaluation.answers.T, strict=True)
    ]
    return table_of(*answers, *map(Column, prediction_names(project)[len(answers) :], evaluation.outputs.T))


def unseen_classes(project: Project, rows: Table) -> list[str]:
    """A sentence for each target in which some rows have a class that the network cannot answer."""
    found = [(t.column, _strangers(rows.column(t.column), t.classes)) for t in project.encoding.targets if t.classes]
    return [f"Column '{name}' has {which}. They count as wrong." for name, which in found if which]


def unseen_categories(project: Project, rows: Table) -> list[str]:
    """A sentence for each column in which some rows have a category that no input stands for."""
    columns = [column for column in empty_table(project.encoding).inputs if column.levels]
    found = [(column.name, _strangers(rows.column(column.name), column.levels)) for column in columns]
    return [f"Column '{name}' has {which}. All that column's inputs are 0 there." for name, which in found if which]


def _strangers(column: Column, known: tuple[str, ...]) -> str:
    unseen = ~np.isin(column.values, [column.code_of(name) for name in known]) & ~np.isnan(column.values)
    if not unseen.any():
        return ""
    firsts = np.flatnonzero(unseen)[np.unique(column.values[unseen], return_index=True)[1]]
    names = listed(repr(column.text(row)) for row in firsts)
    return f"{names}, not seen in training, in {counted(int(unseen.sum()), 'row')}"
