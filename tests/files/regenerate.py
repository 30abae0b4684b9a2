"""Write docs/schemas from the code: `python -m tests.files.regenerate`.

With `--fixtures` it also writes the version 1 fixtures. Never do that after version 1 is released: they stand for
the files that users have.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

from pydantic.json_schema import GenerateJsonSchema

from annstudio.engine.metrics import evaluate
from annstudio.engine.trainer import train
from annstudio.files.exports.formats import FORMATS
from annstudio.files.project_file import ProjectFile, save_project
from annstudio.files.weights_schema import WeightsFile
from annstudio.model.edits.properties import soften_hard_units
from annstudio.model.edits.splitting import split_table
from annstudio.model.edits.training import change_settings
from annstudio.model.settings import Optimizer
from tests.files.networks import random_project

SCHEMAS = Path(__file__).parents[2] / "docs" / "schemas"
FIXTURES = Path(__file__).parent / "fixtures"


def schemas():
    models = {"weights.schema.json": WeightsFile, "project.schema.json": ProjectFile}
    return {name: {"$schema": GenerateJsonSchema.schema_dialect, **m.model_json_schema()} for name, m in models.items()}


def write_fixtures():
    project = soften_hard_units(random_project(3))
    project = replace(project, table=split_table(project.table, 0.25))
    project = train(change_settings(project, optimizer=Optimizer.ADAM, rate=0.01, batch=8, epochs=5))
    save_project(project, FIXTURES / "version1.ann")
    FORMATS[".json"].write(project, FIXTURES / "version1.json")
    (FIXTURES / "version1_outputs.json").write_text(json.dumps(evaluate(project).outputs[:5].tolist()) + "\n")


if __name__ == "__main__":
    for name, schema in schemas().items():
        (SCHEMAS / name).write_text(json.dumps(schema, indent=2, ensure_ascii=False) + "\n", "utf-8")
    if "--fixtures" in sys.argv:
        write_fixtures()
