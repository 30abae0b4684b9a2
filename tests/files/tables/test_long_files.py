"""Files of many pieces, which take the quick path, and files past the limits."""

import tracemalloc

import numpy as np
import pytest

from annstudio.files.tables import origin
from annstudio.files.tables.origin import Origin
from annstudio.files.tables.read import read_origin, read_table
from annstudio.model import limits
from annstudio.model.errors import LimitError, StudioError
from annstudio.model.progress import CancelledError
from tests.files.tables.reading import contents, read

COUNT = 600
LINES = [f"{n},{n % 7}.5,{'ab'[n % 2]}\n" for n in range(COUNT)]
RIGHT = {"n": list(range(COUNT)), "x": [n % 7 + 0.5 for n in range(COUNT)], "y": ["a", "b"] * (COUNT // 2)}


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(origin, "_PIECE_CHARACTERS", 300)


def with_line(line):
    return "n,x,y\n" + "".join([*LINES[:300], line, *LINES[300:]])


@pytest.mark.parametrize("line", ["\n", ",,\n", "# 1,2,3\n", "n,x,y\n"])
def test_a_line_that_is_no_row_is_reported(line):
    reading = read(with_line(line))
    assert contents(reading.table) == RIGHT
    assert "line 302" in reading.notes[0]


@pytest.mark.parametrize("line", ["1,oops,a\n", "1,inf,a\n", "1,2\n", "1,2,a,b\n", '1,2,"a\n'])
def test_a_fault_is_named(line):
    with pytest.raises(StudioError, match="line 302"):
        read(with_line(line))


@pytest.mark.parametrize(
    ("line", "row"),
    [("1,,a\n", [1, None, "a"]), ('"1,000.5", 2, "c"\n', [1000.5, 2, "c"]), ("1,2,'=c\n", [1, 2, "=c"])],
)
def test_an_unusual_row(line, row):
    assert [cells[300] for cells in contents(read(with_line(line)).table).values()] == row


def test_cells_with_line_breaks_across_pieces():
    text = "x,y\n" + "".join(f'{n},"a\nb\n{n % 3}"\n' for n in range(COUNT))
    assert contents(read(text).table) == {"x": RIGHT["n"], "y": [f"a\nb\n{n % 3}" for n in range(COUNT)]}


def test_a_decimal_comma_far_down_settles_the_points_above():
    table = read("x;y\n" + "1.200;a\n7;b\n" * COUNT + "2,5;a\n").table
    assert table.column("x").values[[0, 1, -1]].tolist() == [1200, 7, 2.5]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("accents", [1, 500])
def test_an_accent_far_down(encoding, accents):
    text = with_line("1,2,café\n" * accents)
    assert read_origin(Origin("any", text.encode(encoding))).table.column("y").levels == ("a", "b", "café")


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), ("\t", ","), (" ", ".")])
@pytest.mark.parametrize("gap", ["", "?", "NA", "null"])
@pytest.mark.parametrize("word", ["St. Ives", "a,b.c"])
def test_gaps_and_decimal_commas(separator, decimal, gap, word):
    rows = [[None if n % k == 2 else value for k, value in ((3, n + 0.25), (5, word), (7, -n))] for n in range(COUNT)]
    rows = [row for row in rows if row != [None] * 3]

    def spelt(cell):
        if cell is None:
            return gap or ("?" if separator == " " else "")
        return str(cell).replace(".", decimal) if cell != word else f'"{word}"' if separator in word else word

    text = "".join(separator.join(cells) + "\r\n" for cells in ["xky", *(map(spelt, row) for row in rows)])
    assert list(map(list, zip(*contents(read(text).table).values(), strict=True))) == rows


def test_a_column_that_starts_empty():
    assert read("x,y\n" + "1,\n" * COUNT + "2,a\n3,b\n" * 3).table.column("y").levels == ("a", "b")


def test_progress_cancel_and_preview():
    seen = []
    read_origin(Origin.of_text(with_line("")), on_progress=seen.append)
    assert seen == sorted(seen) and len(seen) > 10 and 0.9 < seen[-1] <= 1

    def cancel(fraction):
        if fraction > 0:
            raise CancelledError

    with pytest.raises(CancelledError):
        read_origin(Origin.of_text(with_line("")), on_progress=cancel)
    preview = read_origin(Origin.of_text(with_line("")), enough_cells=90)
    assert not preview.complete and 30 <= preview.table.row_count < 100


@pytest.mark.parametrize(("name", "most"), [("ROWS", COUNT), ("CELLS", 3 * COUNT)])
def test_a_limit_is_exact(monkeypatch, name, most):
    monkeypatch.setattr(limits, name, limits.Limit(most, name.lower()))
    assert read(with_line("\n" * 50)).table.row_count == COUNT
    with pytest.raises(LimitError, match=name.lower()):
        read(with_line("1,2,a\n"))


@pytest.mark.parametrize(
    ("line", "count", "message"),
    [
        (b"1,2\n", 2_000_001, "2,000,001 rows; the limit is 2,000,000"),
        (b"1," * 59 + b"1\n", 1_000_001, "60,000,060 cells"),
    ],
)
def test_just_past_a_limit_is_refused_before_the_memory_is_spent(monkeypatch, line, count, message):
    monkeypatch.undo()
    source = Origin("big", line * count, pasted=True)
    monkeypatch.setattr(np, "empty", None)
    with pytest.raises(LimitError, match=message):
        read_origin(source)


def test_too_large_a_file_is_not_read(tmp_path):
    with (tmp_path / "big.csv").open("wb") as stream:
        stream.truncate(limits.FILE_BYTES.most + 1)
    tracemalloc.start()
    with pytest.raises(LimitError, match="1,000,000,001 bytes"):
        read_table(tmp_path / "big.csv")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e6


def test_a_fann_file_that_promises_too_much():
    with pytest.raises(LimitError, match="rows"):
        read("2000001 2 1\n0 0\n1\n")
