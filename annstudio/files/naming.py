"""Say which file a message is about."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annstudio.model.errors import StudioError


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Put the file's name in front of whatever goes wrong while it is read."""
    try:
        yield
    except StudioError as error:
        error.args = (f"{Path(path).name}: {error}",)
        raise
    except OSError as error:
        raise StudioError(f"Could not read {path}: {error.strerror or error}.") from error
