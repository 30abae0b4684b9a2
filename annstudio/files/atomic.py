"""Write a file so that, whatever happens half-way, it holds either all of the old contents or all of the new."""

import errno
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from annstudio.model.errors import StudioError

RETRY_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4)
CAUSES = {
    errno.EBUSY: "another program has it open, or it is protected. Close it in that program, or choose another name",
    errno.ENOSPC: "the disk is full. Free some space or choose another disk",
    errno.EDQUOT: "your disk quota is used up. Free some space or choose another disk",
    errno.EACCES: "the file or its folder is read-only. Choose another place",
    errno.EPERM: "the file or its folder is read-only. Choose another place",
    errno.EROFS: "the disk is read-only. Choose another place",
    errno.ENOENT: "its folder does not exist",
    errno.EISDIR: "it is a folder",
}


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes take the file's place once the block ends without an error."""
    try:
        check_writable(path)
        if path.exists() and not path.is_file():
            # A pipe or a device is written to, not replaced.
            with path.open("wb") as stream:
                yield stream
        else:
            with _replacing(path.resolve()) as draft:
                yield draft
    except OSError as error:
        raise _refusal(path, error.errno, error.strerror or str(error)) from error


def write_bytes(path: Path, data: bytes) -> None:
    with atomic_write(path) as stream:
        stream.write(data)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8"))


def check_writable(path: Path) -> None:
    """Refuse a hopeless place before long work is spent on what would go there."""
    folder = path.resolve().parent
    if path.is_dir():
        raise _refusal(path, errno.EISDIR)
    if not path.exists() and not folder.is_dir():
        raise _refusal(path, errno.ENOENT)
    if not os.access(path if path.exists() else folder, os.W_OK):
        raise _refusal(path, errno.EACCES)


def is_same_file(one: Path, other: Path) -> bool:
    """Also where two spellings name one file, as on a disk that ignores letter case."""
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


def _refusal(path: Path, code: int | None, otherwise: str = "") -> StudioError:
    return StudioError(f"Could not write {path}: {CAUSES.get(code or 0, otherwise)}.")


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    draft = path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            with suppress(OSError):
                shutil.copymode(path, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        _replace(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace(draft: Path, path: Path) -> None:
    """Windows will not replace a file that is open. Virus scanners and sync programs let go of it in a moment."""
    for seconds in (0, *RETRY_SECONDS):
        time.sleep(seconds)
        with suppress(PermissionError):
            draft.replace(path)
            return
    raise _refusal(path, errno.EBUSY)
