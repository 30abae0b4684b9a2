"""Notice that another program has changed a file."""

from pathlib import Path
from typing import TypeAlias

Stamp: TypeAlias = tuple[int, int]


def stamp_of(path: Path) -> Stamp | None:
    """When it was last written, and its size. None where there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
