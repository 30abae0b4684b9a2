"""Read a network back: the Boolean function that one of its units computes."""

import numpy as np

from annstudio.analysis.logic.bits import Function
from annstudio.datasets.truth_tables import input_rows
from annstudio.engine.forward import unit_values
from annstudio.model import limits
from annstudio.model.arrays import Floats, Ints
from annstudio.model.data.encode import encode_inputs
from annstudio.model.data.table import Column, Table, table_of
from annstudio.model.progress import Progress, silent
from annstudio.model.project import Project

_CELLS_AT_ONCE = 1_000_000


def has_boolean_inputs(project: Project) -> bool:
    names = project.encoding.input_columns
    return 0 < len(names) <= limits.VARIABLES.most and all(project.table.column(name).two_values for name in names)


def unit_function(project: Project, unit: int, on_progress: Progress = silent) -> Function:
    """True where the unit's value is at least half-way from "no" to "yes". The inputs must be Boolean."""
    names = project.encoding.input_columns
    pairs = [project.table.column(name).two_values or (0.0, 1.0) for name in names]
    columns = zip(names, pairs, input_rows(len(names)).T, strict=True)
    table = table_of(*(Column(name, np.where(bits == 1, high, low)) for name, (low, high), bits in columns))
    values = values_in_batches(project, table, np.arange(table.row_count), unit, on_progress)
    return Function.of(names, values >= project.threshold(unit))


def values_in_batches(project: Project, table: Table, rows: Ints, unit: int, on_progress: Progress) -> Floats:
    """One unit's values. All units on all rows at once could take gigabytes."""
    values, batch = np.empty(len(rows)), _CELLS_AT_ONCE // len(project.graph.units)
    for start in range(0, len(rows), batch):
        on_progress(start / len(rows))
        inputs = encode_inputs(project.encoding, table, rows[start : start + batch])
        values[start : start + batch] = unit_values(project, inputs)[:, unit]
    return values
