import json
from zipfile import ZipFile

import jsonschema
import numpy as np
import pytest

from annstudio.engine.metrics import evaluate
from annstudio.engine.trainer import train
from annstudio.files.opening import load_model
from annstudio.files.weights import with_table
from annstudio.model.edits.training import change_settings
from tests.files.regenerate import FIXTURES, SCHEMAS, schemas


def published(name):
    return json.loads((SCHEMAS / name).read_bytes())


def test_the_published_schemas_are_those_of_the_code():
    for name, schema in schemas().items():
        assert published(name) == schema, "run: python -m tests.files.regenerate"


def test_the_schemas_take_real_files_and_refuse_others():
    with ZipFile(FIXTURES / "version1.ann") as archive:
        project = json.loads(archive.read("project.json"))
    for name, file in {"project": project, "weights": json.loads((FIXTURES / "version1.json").read_bytes())}.items():
        jsonschema.validate(file, published(f"{name}.schema.json"))
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(
                json.loads(json.dumps(file).replace('"linear"', '"line"').replace('"softmax"', "3")),
                published(f"{name}.schema.json"),
            )


def test_version_1_files_open_give_their_answers_and_train_on():
    project = load_model(FIXTURES / "version1.ann")
    outputs = json.loads((FIXTURES / "version1_outputs.json").read_bytes())
    for opened in (project, with_table(load_model(FIXTURES / "version1.json"), project.table)):
        np.testing.assert_allclose(evaluate(opened).outputs[:5], outputs, 0, 1e-12)
    assert train(change_settings(project, epochs=7)).run.curve.epochs.tolist() == list(range(8))
