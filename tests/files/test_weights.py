import copy
import json
from dataclasses import replace

import numpy as np
import pytest

from annstudio.datasets.starter import starter_project
from annstudio.engine.forward import output_values
from annstudio.engine.metrics import evaluate
from annstudio.files.exports.formats import FORMATS
from annstudio.files.opening import load_model
from annstudio.files.weights.json_file import read_weights, weights_text, with_table
from annstudio.model.data.table import Column, ColumnKind, Role, table_of
from annstudio.model.edits.structure import remove_links
from annstudio.model.errors import LimitError, StudioError
from tests.files.networks import HOSTILE, PLAIN, assert_agrees, random_project, raw_rows, read_as_documented

BY_HAND = {
    "format": "annstudio-weights",
    "version": 1,
    "inputs": [{"id": "x", "column": "x"}],
    "units": [
        {"id": "h", "activation": "tanh", "weights": {"x": 1}},
        {"id": "y", "activation": "sigmoid", "bias": 0, "weights": {"h": 2}},
    ],
    "outputs": [{"column": "ripe", "units": ["y"], "classes": ["no", "yes"]}],
}


@pytest.fixture
def read(tmp_path):
    def read(contents, encoding="utf-8"):
        path = tmp_path / "w.json"
        path.write_text(contents if isinstance(contents, str) else json.dumps(contents), encoding)
        return load_model(path)

    return read


def changed(place, value):
    file = inner = copy.deepcopy(BY_HAND)
    *steps, last = [int(step) if step.isdigit() else step for step in place.split(".")]
    for step in steps:
        inner = inner[step]
    inner[last] = value
    return file


@pytest.mark.parametrize("seed", range(8))
def test_the_file_alone_gives_the_apps_answers_and_opens_again(seed, tmp_path):
    project = random_project(seed, HOSTILE if seed % 2 else PLAIN)
    FORMATS[".json"].write(project, tmp_path / "w.json")
    file = json.loads((tmp_path / "w.json").read_bytes())
    assert_agrees(project, [read_as_documented(file, row) for row in raw_rows(project.table)])
    for check in file["checks"]:
        assert read_as_documented(file, check["cells"])[1] == pytest.approx(list(check["outputs"].values()), abs=1e-12)
    reopened = with_table(read_weights(tmp_path / "w.json"), project.table)
    np.testing.assert_allclose(evaluate(reopened).outputs, evaluate(project).outputs, 0, 1e-12)
    assert reopened.encoding.inputs == project.encoding.inputs
    assert {**json.loads(weights_text(reopened)), "checks": 0} == {**file, "checks": 0}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_written_by_hand(read, encoding):
    project = read(BY_HAND, encoding)
    assert output_values(project, np.array([[0.5]]))[0, 0] == pytest.approx(0.7159040903, abs=1e-10)
    assert [unit.has_bias for unit in project.graph.units[1:]] == [False, True]
    assert [(c.name, c.role, c.levels) for c in project.table.columns] == [
        ("x", Role.INPUT, ()),
        ("ripe", Role.TARGET, ("no", "yes")),
    ]


def test_outputs_may_stand_anywhere_among_the_units(read):
    units = [{"id": "z", "activation": "linear", "bias": 7, "weights": {}}, *BY_HAND["units"]]
    outputs = [*BY_HAND["outputs"], {"column": "seven", "units": ["z"]}]
    project = read({**BY_HAND, "units": units, "outputs": outputs})
    assert output_values(project, np.array([[0.5]]))[0] == pytest.approx([0.7159040903, 7])


def test_an_input_with_no_links_is_still_taken():
    project = starter_project()
    file = json.loads(weights_text(remove_links(project, project.graph.links_from(0))))
    assert [entry["column"] for entry in file["inputs"]] == ["A", "B"]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "line 1, column 1"),
        ('{\n"format": "annstudio-weights",,}', "line 2, column 31"),
        ("[" * 100_000, "nested too deeply"),
        ('{"a": 1, "a": 2}', "'a' stands twice"),
        ({"layers": []}, "not an ANN Studio weights file"),
        (changed("version", 3), "version 3 weights file, from a newer"),
        (changed("inputs", []), "inputs: this must not be empty"),
        (changed("inputs.0.scale", 0), "input 'x': its scale must not be 0"),
        (changed("inputs.0.missing", "n/a"), "input 'x': 'n/a' is not a number"),
        (changed("inputs.0.derived", "cube"), r"inputs\[0\].derived"),
        (changed("units.0.id", "x"), "id 'x' is used 2 times"),
        (changed("units.0.activation", "swish"), r"units\[0\].activation \(unit 'h'\).*not \"swish\""),
        (changed("units.0.activation", "softmax"), "unit 'h' is softmax"),
        (changed("units.0.bais", 1), r"units\[0\].bais .*no such key"),
        (changed("units.1.bias", float("nan")), r"units\[1\].bias.*finite"),
        (changed("units.1.bias", 10**400), r"units\[1\].bias"),
        (changed("units.1.weights.h", "2"), r"units\[1\].weights.h .*number"),
        (changed("units.1.weights.q", 1), "'y' has a weight from 'q', but no input or unit"),
        (changed("units.0.weights.h", 1), "'h' has a weight from 'h'.*cycle"),
        (changed("units.0.weights.y", 1), "outputs feed nothing"),
        (changed("units.0.frozen", ["q"]), "freezes 'q'"),
        (changed("outputs.0.units", ["x"]), "names 'x', which is not among the units"),
        (changed("outputs.0.classes", ["a", "b", "c"]), "3 classes and 1 unit"),
        (changed("outputs.0.column", "x"), "both an input and an output"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_place(read, contents, message):
    with pytest.raises(StudioError, match=f"^w.json: .*{message}"):
        read(contents)


def test_too_many_units(read):
    with pytest.raises(LimitError, match="4,096"):
        read(changed("inputs", [{"id": f"x{n}", "column": "x"} for n in range(4095)]))


def test_a_table_must_suit_the_network(read):
    model = read(BY_HAND)
    x = Column("x", np.array([1.0, 2.0]), Role.IGNORED)
    ripe = Column("ripe", np.array([0.0, 1.0]), Role.INPUT, ColumnKind.CATEGORY, ("yes", "no"))
    fitted = with_table(model, table_of(ripe, Column("other", x.values), x))
    assert [column.role for column in fitted.table.columns] == [Role.TARGET, Role.IGNORED, Role.INPUT]
    assert evaluate(fitted).right.tolist() == [True, False]
    with pytest.raises(StudioError, match="needs 'x'"):
        with_table(model, table_of(ripe))
    with pytest.raises(StudioError, match="Row 2, column 'ripe' has 'maybe'"):
        with_table(model, table_of(x, replace(ripe, levels=("yes", "maybe"))))
