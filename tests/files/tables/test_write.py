import csv
import io

import numpy as np
import pytest

from annstudio.files.tables.write import rows_csv, rows_tsv
from annstudio.model.data.table import Column, ColumnKind, table_of
from tests.files.tables.reading import contents, read, table_text

TEXTS = ("=1+1", "+", "-x", "@home", "'=kept", 'a "b", c', "two\nlines", "x;=2", "-1.5", "#1")


def test_text_stays_text_and_numbers_stay_numbers():
    row = ["=SUM(A1)", " @x", "-2+3", "-1.5", -1.5, 3, 2.0, np.float64(0.1), None, float("nan"), "a,b"]
    right = ["'=SUM(A1)", "' @x", "'-2+3", "-1.5", "-1.5", "3", "2", "0.1", "", "", "a,b"]
    assert list(csv.reader(io.StringIO(rows_csv([row])))) == [right]
    assert list(csv.reader(io.StringIO(rows_tsv([row])), delimiter="\t")) == [right]


@pytest.mark.parametrize("separator", [",", "\t"])
def test_a_saved_table_reads_back_the_same(separator):
    codes = np.array([*range(len(TEXTS))] * 2 + [np.nan])
    numbers = np.array([-1.5, 1e300, 0.1, 1 / 3, 1.234, 10, 100.0, np.nan, 1e-7, 2**53] * 2 + [np.nan])
    table = table_of(Column("=name", codes, kind=ColumnKind.CATEGORY, levels=TEXTS), Column("-x", numbers))
    assert contents(read(table_text(table, separator)).table) == contents(table)
