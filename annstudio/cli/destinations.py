"""Check where a command will write before it starts, so that no work is spent in vain."""

from pathlib import Path

from annstudio.files.atomic import check_writable, is_same_file
from annstudio.model.errors import StudioError


def check_destination(path: Path | None, *others: Path | None) -> None:
    """`others` are the command's files that it must not replace."""
    if path:
        check_writable(path)
        if any(is_same_file(path, other) for other in others if other):
            raise StudioError(f"Writing {path} would overwrite another of this command's files. Choose another name.")
