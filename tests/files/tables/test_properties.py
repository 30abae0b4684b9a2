import csv
import io
import os
from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from annstudio.files.tables.matching import match_origin
from annstudio.files.tables.origin import Origin
from annstudio.files.tables.read import read_origin
from annstudio.model.data.fitting import fit_encoding
from annstudio.model.errors import StudioError
from annstudio.model.project import Project
from tests.files.tables.reading import contents, read, table_text
from tests.files.tables.test_formats import ARFF, xlsx

EXAMPLES = settings(max_examples=int(os.environ.get("ANNSTUDIO_EXAMPLES", 120)))
NAMES = ["length", "mass (g)", "côté", "top speed", "x1", "y"]
CELLS = [
    st.integers(-9999, 9999).map(float),
    st.integers(-9999, 9999).map(lambda n: n / 100),
    st.floats(allow_nan=False, allow_infinity=False).filter(lambda value: f"{value!r}"[-4:-3] != "."),
    st.sampled_from(["red", "pale green", "café", "a, b", 'say "hi"', "it's", "x;y"]),
]
SCRAPS = [*"01,;\t \n\r\"'#.-%e?{}\\é\0", "1.5", "1,234", "NA", "abc", "yes", "Total", "inf", "2024-01-01", "sep=;\n"]


@st.composite
def tables(draw):
    rows = draw(st.integers(2, 8))
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    table = {name: draw(st.lists(draw(st.sampled_from(CELLS)), min_size=rows, max_size=rows)) for name in names}
    if rows > 2 and draw(st.booleans()):
        table[draw(st.sampled_from(names))][draw(st.integers(0, rows - 1))] = None
    return table


@EXAMPLES
@given(
    tables(),
    st.sampled_from([(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), (",", ","), ("|", ".")]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["", "Results of May", "# made by hand, twice"]),
)
def test_any_table_reads_the_same_in_any_dialect(table, marks, line_end, quoting, encoding, title):
    separator, decimal = marks
    text = io.StringIO(newline="")
    text.write(title and title + line_end)
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerow(table)
    for row in zip(*table.values(), strict=True):
        writer.writerow(repr(c).removesuffix(".0").replace(".", decimal) if isinstance(c, float) else c for c in row)
    found = read_origin(Origin("any", text.getvalue().encode(encoding))).table
    assert contents(found) == table
    assert contents(read(table_text(found)).table) == table


def check_whole_or_refused(data):
    with suppress(StudioError):
        table = read_origin(Origin("any", data)).table
        assert table.row_count and len(table.by_name) == len(table.columns)
        for column in table.columns:
            assert len(column.values) == table.row_count and not np.isinf(column.values).any()
            assert len(set(column.levels)) == len(column.levels)
            assert column.kind == "number" or not (column.values >= len(column.levels)).any()
    with suppress(StudioError):
        table = read("x,abc,y\n1.5,yes,a\n2,no,b\n3,no,b\n").table
        assert list(match_origin(Origin("any", data), Project(table, fit_encoding(table)))[0].by_name) == [
            "x",
            "abc",
            "y",
        ]


@EXAMPLES
@given(st.lists(st.sampled_from(SCRAPS), max_size=40).map("".join).map(str.encode) | st.binary(max_size=60))
def test_any_bytes_give_a_sound_table_or_a_message(data):
    check_whole_or_refused(data)


@EXAMPLES
@given(
    st.sampled_from(
        [ARFF.encode(), b"2 2 1\n0 1\n1\n1 1\n0\n", b"x,abc,y\n1,no,a\n2,no,b\n", xlsx(S=[["x", "y"], [1, 2]])]
    ),
    st.floats(0, 1),
    st.integers(0, 12),
    st.sampled_from(["", *SCRAPS]),
)
def test_a_damaged_file_gives_a_sound_table_or_a_message(data, where, lost, scrap):
    place = int(where * len(data))
    check_whole_or_refused(data[:place] + scrap.encode() + data[place + lost :])
