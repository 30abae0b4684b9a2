"""Formats that describe their columns ahead of the rows: Weka's ARFF, FANN's training files and Orange's tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from annstudio.files.tables.delimited import Dialect, text_source
from annstudio.files.tables.options import quoted
from annstudio.files.tables.origin import Origin
from annstudio.files.tables.source import PIECE_CELLS, Declared, Piece, Row, Source, head_of
from annstudio.model import limits
from annstudio.model.data.table import ColumnKind, Role
from annstudio.model.errors import StudioError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_ARFF_TOKEN = re.compile(rf"{_QUOTED}|%.*|,|[^,\s%](?:[^,\t%]*[^,\s%])?")
_ARFF_KINDS = dict.fromkeys(("numeric", "real", "integer"), ColumnKind.NUMBER) | dict.fromkeys(
    ("string", "date"), ColumnKind.TEXT
)
_ORANGE_KINDS = {
    **dict.fromkeys(("d", "discrete"), ColumnKind.CATEGORY),
    **dict.fromkeys(("c", "continuous"), ColumnKind.NUMBER),
    **dict.fromkeys(("s", "string", "text", "t", "time"), ColumnKind.TEXT),
}
_ORANGE_ROLES = {"c": Role.TARGET, "class": Role.TARGET} | dict.fromkeys(
    ("m", "meta", "i", "ignore", "w", "weight"), Role.IGNORED
)


def is_arff(first_lines: list[str]) -> bool:
    stated = (line.strip().lower() for line in first_lines)
    return next((line for line in stated if line and line[0] != "%"), "").startswith(("@relation", "@attribute"))


@dataclass(frozen=True)
class _ArffDialect(Dialect):
    def rows(self, lines: list[str], first_line: int) -> list[Row]:
        rows = []
        for number, line in enumerate(lines, first_line):
            if line.lstrip().startswith("{"):
                raise StudioError(f"Line {number:,} is a sparse ARFF row. Save the data as dense ARFF or as CSV.")
            if cells := _arff_cells(line):
                rows.append((number, cells))
        return rows


def arff_source(origin: Origin, encoding: str) -> Source:
    declared = []
    for number, line in enumerate(chain.from_iterable(lines for lines, _ in origin.lines(encoding)), 1):
        if line.strip().lower().startswith("@attribute"):
            declared.append(_attribute(line.strip(), number))
        elif line.strip().lower().startswith("@data") and declared:
            source = text_source(origin, encoding, _ArffDialect(",", "'", '"'), number)
            return replace(source, declared=tuple(declared), separator=None)
    raise StudioError("An ARFF file needs @attribute lines and then a @data line.")


def _attribute(line: str, number: int) -> Declared:
    if found := _ATTRIBUTE.fullmatch(line):
        name, kind = _unquoted(found[1]), found[2]
        if kind.startswith("{") and "}" in kind:
            return Declared(name, ColumnKind.CATEGORY, levels=tuple(_arff_cells(kind[1 : kind.rindex("}")])))
        if (word := re.split(r"\W", kind.lower())[0]) in _ARFF_KINDS:
            return Declared(name, _ARFF_KINDS[word])
    raise StudioError(f"Line {number:,}: {quoted(line)} is not a numeric, nominal, string or date attribute.")


def _arff_cells(line: str) -> list[str]:
    cells, previous = [], ","
    for token in _ARFF_TOKEN.findall(line):
        if token == "," == previous:
            cells.append("")
        elif token != "," and token[0] != "%":
            cells.append(_unquoted(token))
        previous = token
    return cells


def _unquoted(token: str) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if len(token) > 1 and token[0] == token[-1] in "'\"" else token


def fann_shape(first_lines: list[str]) -> tuple[int, int, int] | None:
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


def fann_source(origin: Origin, encoding: str, shape: tuple[int, int, int]) -> Source:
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


def orange_columns(head: list[Row]) -> tuple[Declared, ...]:
    """The columns of a table whose first three lines hold names, types and roles; otherwise none."""
    lines = {line: [cell.strip() for cell in cells] for line, cells in head[:3]}
    names, kinds, flags = (lines.get(line, []) for line in (1, 2, 3))
    if len(kinds) != len(names) or not all(kind in _ORANGE_KINDS or " " in kind for kind in kinds):
        return ()
    plain_flags = all(flag in _ORANGE_ROLES or "=" in flag for flag in flags if flag)
    if not plain_flags or (flags and all(flags)) or not any(kind in _ORANGE_KINDS for kind in kinds):
        return ()
    flags += [""] * len(names)
    return tuple(
        Declared(name, _ORANGE_KINDS.get(kind, ColumnKind.CATEGORY), _ORANGE_ROLES.get(flag))
        for name, kind, flag in zip(names, kinds, flags, strict=False)
    )
