"""Weka's ARFF, which describes its columns ahead of the rows."""

import re
from dataclasses import dataclass, replace
from itertools import chain

from annstudio.files.tables.formats import KnownBy, Reader
from annstudio.files.tables.formats.delimited import Dialect, text_source
from annstudio.files.tables.options import ReadOptions, quoted
from annstudio.files.tables.origin import Origin
from annstudio.files.tables.source import Declared, Row, Source
from annstudio.model.data.table import ColumnKind
from annstudio.model.errors import StudioError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_ARFF_TOKEN = re.compile(rf"{_QUOTED}|%.*|,|[^,\s%](?:[^,\t%]*[^,\s%])?")
_ARFF_KINDS = dict.fromkeys(("numeric", "real", "integer"), ColumnKind.NUMBER)
_ARFF_KINDS |= dict.fromkeys(("string", "date"), ColumnKind.TEXT)


def _is_arff(first_lines: list[str]) -> bool:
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


def _open(origin: Origin, options: ReadOptions) -> Source | None:
    encoding = options.encoding or origin.encoding
    if not (encoding and _is_arff(origin.first_lines(encoding))):
        return None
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


READER = Reader("ARFF", (".arff",), KnownBy.FIRST_LINES, _open)
