"""What a person should know about a table that was read without trouble, before trusting a score on it."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from annstudio.model.oddities import wild_cells
from annstudio.model.table import ColumnKind, Table
from annstudio.model.text import counted

_MOST_WILD_COLUMNS = 3


def cautions(table: Table) -> Iterator[str]:
    if table.targets and (count := int(np.count_nonzero(~table.labelled))):
        first = int(np.argmin(table.labelled)) + 1
        yield f"No target in {counted(count, 'row')}, from row {first:,}: kept, but left out of training and scores."
    for column in table.targets:
        if len(column.levels) == 1:
            yield f"The target '{column.name}' is always '{column.levels[0]}', so any network gets every row right."
    yield from islice(_wild_values(table), _MOST_WILD_COLUMNS)


def _wild_values(table: Table) -> Iterator[str]:
    for column in (*table.targets, *table.inputs):
        if column.kind is ColumnKind.NUMBER and len(wild := wild_cells(column.values)):
            more = f" ({len(wild):,} such cells)" if len(wild) > 1 else ""
            yield (
                f"Row {wild[0] + 1:,}, column '{column.name}': {column.text(wild[0])} is far from the column's other "
                f"values{more}. If it is a slip or stands for no value, empty the cell."
            )
