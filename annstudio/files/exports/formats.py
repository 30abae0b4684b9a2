"""The forms in which a network can leave the app. Each is imported only when it is used."""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

from annstudio.files.atomic import write_bytes
from annstudio.model.project import Project


@dataclass(frozen=True)
class Format:
    suffix: str
    name: str
    summary: str
    maker: str
    """The function, within `annstudio.files`, that turns a project into text or bytes."""

    def write(self, project: Project, path: Path) -> None:
        contents = resolve_name(f"annstudio.files.{self.maker}")(project)
        write_bytes(path, contents.encode("utf-8", "replace") if isinstance(contents, str) else contents)


FORMATS = {
    form.suffix: form
    for form in (
        Format(
            ".json",
            "Weights",
            "The weights and the encoding, as JSON that opens here again",
            "weights.json_file:weights_text",
        ),
        Format(".py", "Python", "A Python program that needs only numpy", "exports.python:python_source"),
        Format(".c", "C", "A C99 file that needs no heap, fit for a microcontroller", "exports.c:c_source"),
        Format(".onnx", "ONNX", "A model for any ONNX runtime", "exports.onnx_model:onnx_bytes"),
    )
}
