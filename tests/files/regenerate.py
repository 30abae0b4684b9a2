"""Write docs/schemas from the code: `python -m tests.files.regenerate`."""

import json
from pathlib import Path

from pydantic.json_schema import GenerateJsonSchema

from annstudio.files.project.archive import ProjectFile
from annstudio.files.weights.schema import WeightsFile

SCHEMAS = Path(__file__).parents[2] / "docs" / "schemas"


def schemas():
    models = {"weights.schema.json": WeightsFile, "project.schema.json": ProjectFile}
    return {name: {"$schema": GenerateJsonSchema.schema_dialect, **m.model_json_schema()} for name, m in models.items()}


if __name__ == "__main__":
    for name, schema in schemas().items():
        (SCHEMAS / name).write_text(json.dumps(schema, indent=2, ensure_ascii=False) + "\n", "utf-8")
