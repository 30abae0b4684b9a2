"""Turn the JSON of a weights or project file into checked values, or say where it is wrong."""

import json
from collections import Counter
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from annstudio import __version__
from annstudio.model.errors import StudioError

Model = TypeVar("Model", bound=BaseModel)

WORDING = {
    "missing": "this is missing",
    "extra_forbidden": "no such key is known here",
    "model_type": "this should be an object, in braces",
    "dataclass_type": "this should be an object, in braces",
    "dict_type": "this should be an object, in braces",
    "too_short": "this must not be empty",
    "string_too_short": "this must not be empty",
}


def parse_json(data: bytes, model: type[Model], kind: str, context: object = None) -> Model:
    """`model` has the fields `format` and `version`, which list their values."""
    try:
        value = json.loads(data, object_pairs_hook=_object_of)
    except json.JSONDecodeError as error:
        raise StudioError(f"line {error.lineno}, column {error.colno} is not valid JSON: {error.msg}.") from None
    except UnicodeDecodeError as error:
        raise StudioError(f"byte {error.start + 1:,} is not UTF-8 text. Save the file as UTF-8.") from None
    except (ValueError, RecursionError):
        raise StudioError("the JSON is nested too deeply, or holds a number that is far too long.") from None
    (wanted,), (*_, newest) = (model.model_fields[name].annotation.__args__ for name in ("format", "version"))  # type: ignore[union-attr]
    if not isinstance(value, dict) or value.get("format") != wanted:
        raise StudioError(f'this is not an ANN Studio {kind} file: it lacks "format": "{wanted}".')
    if isinstance(version := value.get("version"), int | float) and version > newest:
        raise StudioError(
            f"this is a version {version} {kind} file, from a newer ANN Studio. "
            f"This one ({__version__}) reads up to version {newest}; update it to open the file."
        )
    try:
        return model.model_validate(value, context=context)
    except ValidationError as error:
        raise StudioError(_first_fault(error, value)) from None


def _object_of(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise StudioError(f"the key '{repeated}' stands twice in one object.")
    return found


def _first_fault(error: ValidationError, value: Any) -> str:
    fault = error.errors(include_url=False)[0]
    place, owner = "", ""
    for step in fault["loc"]:
        if isinstance(value, list) and isinstance(step, int):
            place, value = f"{place}[{step}]", value[step]
        elif isinstance(value, dict) and (step in value or (fault["type"] == "missing" and step == fault["loc"][-1])):
            place, value = f"{place}.{step}", value.get(step)
        if isinstance(value, dict) and isinstance(value.get("id"), str):
            owner = f" (unit '{value['id']}')"
    message = fault["msg"].removeprefix("Value error, ").replace("Input should", "this should")
    cause = WORDING.get(fault["type"], message)
    if fault["type"] not in WORDING and fault["type"] != "value_error":
        cause += f", not {json.dumps(fault['input'], default=str, ensure_ascii=False)[:40]}"
    return f"at {place.lstrip('.')}{owner}: {cause}."
