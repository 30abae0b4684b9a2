"""Check where a command will write before it starts, so that no work is spent in vain."""

from pathlib import Path

from annstudio.files.atomic import check_writable
from annstudio.model.errors import StudioError


def check_destination(path: Path | None, *others: Path | None) -> None:
    """`others` are the command's files that it must not replace."""
    if path:
        check_writable(path)
        if any(_is_same_file(path, other) for other in others if other):
            raise StudioError(f"Writing {path} would overwrite another of this command's files. Choose another name.")


def _is_same_file(one: Path, other: Path) -> bool:
    """Also where two spellings name one file, as on a disk that ignores letter case."""
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()
