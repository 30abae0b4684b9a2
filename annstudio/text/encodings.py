"""Say in words what the encoding does with a table."""

import numpy as np

from annstudio.model.data.encoding import Feature
from annstudio.model.data.table import Column, ColumnKind, Role, Split, Table
from annstudio.model.edits.columns import unencoded_values
from annstudio.model.numbers import tidy_text
from annstudio.model.project import Project
from annstudio.model.words import counted, listed


def features_of(project: Project, column: Column) -> list[Feature]:
    return [feature for feature in project.encoding.inputs if column.name in feature.columns]


def treatment(project: Project, column: Column) -> str:
    """How the column reaches the network."""
    if column.role is Role.IGNORED:
        return "Not used"
    for target in project.encoding.targets:
        if target.column == column.name:
            if target.classes:
                return f"{counted(target.unit_count, 'output')} for {listed(target.classes)}"
            scaled = (target.offset, target.scale) != (0, 1)
            return f"output × {tidy_text(target.scale, 4)} {_signed(target.offset)}" if scaled else "1 output, as it is"
    features = features_of(project, column)
    plain = [feature for feature in features if not feature.derived]
    if column.kind is not ColumnKind.NUMBER:
        return f"One-hot, {counted(len(plain), 'input')}: {listed(str(feature.equals) for feature in plain)}"
    parts = [f"(x {_signed(-f.offset)}) / {tidy_text(f.scale, 4)}" if f.is_scaled else "As it is" for f in plain[:1]]
    return ", ".join(parts + [feature.label for feature in features if feature.derived])


def stand_in(project: Project, column: Column) -> str:
    value = next((f.missing for f in project.encoding.inputs if f.column == column.name), None)
    return f"{value:.6g}" if isinstance(value, float) else value or ""


def empty_cells(project: Project, column: Column) -> str:
    count = int(np.isnan(column.values).sum())
    if not count or column.role is Role.IGNORED:
        return f"{count:,}" if count else "None"
    if column.role is Role.TARGET:
        return f"{count:,}, left out"
    return (
        f"{count:,}, count as {value}"
        if (value := stand_in(project, column))
        else f"{count:,}, with no replacement value"
    )


def column_note(project: Project, column: Column) -> str:
    if new := unencoded_values(project, column.name):
        outcome = "no output can give them" if column.role is Role.TARGET else "all this column’s inputs are 0 for them"
        return f"New since the last fit: {listed(map(repr, new))}. Until you refit, {outcome}."
    if column.role is Role.TARGET:
        return "An empty target is a don’t-care. A row with no target at all is left out of training and scores."
    if column.role is Role.IGNORED:
        return "This column stays in the table, but the network does not see it."
    if column.kind is not ColumnKind.NUMBER:
        return "A category that was not in the training rows sets all this column’s inputs to 0."
    if any(feature.is_scaled for feature in features_of(project, column)):
        return "The weights act on the scaled value. The weights file carries the scaling."
    return "The weights act on the value as it stands in the table."


def row_counts(table: Table) -> list[int]:
    """Training, validation and test rows, then those with no target."""
    counts = [int(np.count_nonzero((table.parts == part.value) & table.labelled)) for part in Split]
    return [*counts, table.row_count - sum(counts)]


def rows_note(project: Project) -> str:
    table = project.table
    names = ("for training", "for validation", "for testing", "left out for lack of a target")
    parts = [f"{count:,} {name}" for count, name in zip(row_counts(table), names, strict=True) if count]
    return counted(table.row_count, "row") + (f": {listed(parts)}." if parts else ".")


def _signed(value: float) -> str:
    return f"{'−' if value <= 0 else '+'} {tidy_text(abs(value), 4)}"
