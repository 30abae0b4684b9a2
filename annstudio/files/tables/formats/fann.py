"""FANN's training files."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from annstudio.files.tables.formats import KnownBy, Reader
from annstudio.files.tables.options import ReadOptions
from annstudio.files.tables.origin import Origin
from annstudio.files.tables.source import PIECE_CELLS, Declared, Piece, Row, Source, head_of
from annstudio.model import limits
from annstudio.model.data.table import ColumnKind, Role
from annstudio.model.errors import StudioError


def _shape(first_lines: list[str]) -> tuple[int, int, int] | None:
    """Rows, inputs and outputs, if the first line states them and the next lines bear it out."""
    lines = list(islice(filter(None, map(str.split, first_lines)), 3))
    if len(lines) < 2 or len(lines[0]) != 3 or not all(re.fullmatch(r"[1-9][0-9]{0,11}", cell) for cell in lines[0]):
        return None
    rows, inputs, outputs = map(int, lines[0])
    widths = [len(cells) for cells in lines[1:]]
    by_turns, side_by_side = widths == [inputs, outputs], set(widths) == {inputs + outputs}
    if set(widths) == {3}:
        # That is also a plain table of three columns, unless the count of its lines is just as stated.
        filled = sum(not line.isspace() for line in first_lines) - 1
        return (rows, inputs, outputs) if by_turns and filled >= min(2 * rows, 1000) and filled <= 2 * rows else None
    return (rows, inputs, outputs) if by_turns or side_by_side else None


def _open(origin: Origin, options: ReadOptions) -> Source | None:
    as_detected = options.separator is None and options.header is None and not options.skip_lines
    encoding = options.encoding or origin.encoding
    if not (as_detected and encoding and (shape := _shape(origin.first_lines(encoding)))):
        return None
    count, inputs, outputs = shape
    width = inputs + outputs
    limits.COLUMNS.check(width)
    limits.check_table_size(count, width)

    def pieces() -> Iterator[Piece]:
        lines = enumerate(chain.from_iterable(run for run, _ in origin.lines(encoding)), 1)
        filled = ((number, cells) for number, line in lines if (cells := line.split()))
        next(filled)
        rows: list[Row] = []
        seen = 0
        for number, cells in filled:
            rows.append((number, cells + next(filled, (0, []))[1] if len(cells) == inputs else cells))
            seen += 1
            if len(rows) * width >= PIECE_CELLS:
                yield Piece(rows[0][0], min(seen / count, 1.0), rows.copy)
                rows = []
        if seen != count:
            raise StudioError(f"The first line of this FANN file promises {count:,} rows, but it has {seen:,}.")
        yield Piece(0, 1.0, rows.copy)

    declared = tuple(
        Declared(f"col {place + 1}", ColumnKind.NUMBER, Role.INPUT if place < inputs else Role.TARGET)
        for place in range(width)
    )
    return Source(head_of(pieces()), pieces, origin.most_lines, lambda: count, encoding=encoding, declared=declared)


READER = Reader("FANN data", (".train", ".test"), KnownBy.FIRST_LINES, _open)
