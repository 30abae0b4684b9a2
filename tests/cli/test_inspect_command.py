import json

import pytest

from annstudio.cli.main import main


@pytest.fixture
def data(tmp_path):
    (tmp_path / "a.csv").write_text("Fruit\nid;size;zone;kind\n1;1,5;2;fig\n2;;1;pear\n3;2,5;2;fig\n")
    return str(tmp_path / "a.csv")


def test_json(data, capsys):
    assert main(["inspect", data, "--json", "--categorical", "ZONE", "--target", "3", "--ignore", "kind"]) == 0
    output = capsys.readouterr()
    result = json.loads(output.out)
    assert result["rows"] == 3
    assert [
        (c["name"], c["kind"], c["role"], c["missing"], c.get("mean") or c["levels"]) for c in result["columns"]
    ] == [
        ("id", "number", "ignored", 0, 2),
        ("size", "number", "input", 1, 2),
        ("zone", "category", "target", 0, ["1", "2"]),
        ("kind", "category", "ignored", 0, ["fig", "pear"]),
    ]
    assert "'Fruit'" in output.err


def test_text_with_the_form_given(data, capsys):
    form = ["--separator", "semicolon", "--skip-lines", "2", "--header", "no", "--decimal", "comma", "--input", "1"]
    assert main(["inspect", data, *form]) == 0
    output = capsys.readouterr().out
    assert "3 rows, 4 columns" in output and "header no" in output and "'fig' (2) and 'pear' (1)" in output


def test_the_option_that_a_message_names_cures_it(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("x,y\n1.5,a\noops,b\n2,a\n")
    assert main(["inspect", str(tmp_path / "a.csv")]) == 2
    message = capsys.readouterr().err
    assert "a.csv: Row 2 (line 3), column 'x': 'oops' is not a number" in message
    for cure in ("--words-as-empty", "--categorical x", "--ignore x"):
        assert f"({cure})" in message
        assert main(["inspect", str(tmp_path / "a.csv"), *cure.split()]) == 0
