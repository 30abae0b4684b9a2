"""Tables as plain lists, for comparing."""

import math

from annstudio.files.tables.matching import match_origin
from annstudio.files.tables.options import ReadOptions
from annstudio.files.tables.origin import Origin
from annstudio.files.tables.read import read_origin
from annstudio.files.tables.write import table_pieces


def cells_of(column):
    return [None if math.isnan(v) else column.levels[int(v)] if column.levels else v for v in column.values.tolist()]


def contents(table):
    return {column.name: cells_of(column) for column in table.columns}


def roles(table):
    return [column.role.value for column in table.columns]


def read(text, **options):
    return read_origin(Origin.of_text(text), ReadOptions(**options))


def read_text_like(text, project):
    return match_origin(Origin.of_text(text), project)[0]


def table_text(table, separator=","):
    return "".join(table_pieces(table, separator))


def only_column(*cells, **options):
    """Those cells, read as the first column of a tab-separated table."""
    text = "x\ty\n" + "".join(f"{cell}\t{'ab'[row % 2]}\n" for row, cell in enumerate(cells))
    return read(text, **options).table.columns[0]
