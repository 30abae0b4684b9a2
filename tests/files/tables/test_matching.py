from dataclasses import replace

import pytest

from annstudio.files.tables.matching import attach_test_rows, read_like
from annstudio.files.weights.description import empty_table
from annstudio.model.data.fitting import fit_encoding
from annstudio.model.data.table import Split
from annstudio.model.errors import StudioError
from annstudio.model.project import Project
from tests.files.tables.reading import contents, read, read_text_like

ROWS = "1,1.5,1,yes,a\n2,2.5,2,no,b\n3,3.5,2,yes,a\n"


def project_of(text, **options):
    table = read(text, **options).table
    return Project(table, fit_encoding(table))


@pytest.fixture(params=["with rows", "from weights"])
def project(request):
    made = project_of("id,Size,zone,wet,kind\n" + ROWS, categorical=("zone",))
    return made if request.param == "with rows" else replace(made, table=empty_table(made.encoding))


@pytest.mark.parametrize(
    "text",
    [
        "Size,zone,wet\n4.5,2,yes\n",
        " WET ;extra;size ;Zone\nTRUE;7 dwarfs;4,5;2.0\n",
        "New rows\n\nSize,zone,wet,kind\n4.5,02,1,\n",
        "4.5,2,Y\n",
        "4.5\t2\tyes\t\n",
    ],
)
def test_one_row_however_it_is_written(project, text):
    found = contents(read_text_like(text, project))
    assert [found[name] for name in ("Size", "zone", "wet", "kind")] == [[4.5], ["2"], ["yes"], [None]]


def test_an_unseen_category_is_a_new_level(project):
    table = read_text_like("Size,zone,wet,kind\n1,7,no,c\n1,1,no,B\n", project)
    assert table.column("zone").levels == ("1", "2", "7")
    assert contents(table)["kind"] == ["c", "b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Size,wet\n1,no\n", r"new\.csv: The header has no column 'zone'"),
        ("Size,zone,wet\nbig,1,no\n", r"Row 1 \(line 2\), column 'Size': 'big' is not a number"),
        ("1,2\n", "2 columns and no header.*3 inputs"),
    ],
)
def test_a_misfit_is_named(project, tmp_path, text, message):
    (tmp_path / "new.csv").write_text(text)
    with pytest.raises(StudioError, match=message):
        read_like(tmp_path / "new.csv", project)


@pytest.mark.parametrize("text", ["b,7.5,8.5\n", "7.5,8.5\n", "p,q\n7.5,8.5\n", "col 3,col 2\n8.5,7.5\n"])
def test_a_project_without_names_matches_by_position(text):
    found = contents(read_text_like(text, project_of("a,1.5,2.5\nb,3.5,4.5\na,0,0\n", targets=(1,))))
    assert (found["col 2"], found["col 3"]) == ([7.5], [8.5])


def test_a_single_row_of_words_is_no_header():
    project = project_of("sky,heat,play\nsunny,cool,yes\nrainy,hot,no\nrainy,cool,no\n")
    assert contents(read_text_like("rainy,hot", project))["heat"] == ["hot"]
    assert contents(read_text_like("foggy,hot", project))["sky"] == ["foggy"]


def test_true_and_false_fit_a_truth_table():
    project = project_of("A,B,Y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    assert contents(read_text_like("B,A\nT,F\n", project)) == {"A": [0], "B": [1], "Y": [None]}


def test_test_rows_replace_earlier_ones():
    project = project_of("x,kind\n1.5,a\n2.5,b\n3.5,a\n")
    table = attach_test_rows(project.table, read_text_like("x,kind\n7,a\n8,a\n", project))
    table = attach_test_rows(table, read("x,kind\n9,c\n10,b\n11,\n").table)
    assert contents(table) == {"x": [1.5, 2.5, 3.5, 9, 10, 11], "kind": ["a", "b", "a", "c", "b", None]}
    assert table.parts.tolist() == [Split.TRAIN] * 3 + [Split.TEST] * 3
