import errno
import os
import signal
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from annstudio.datasets.starter import starter_project
from annstudio.files.atomic import write_text
from annstudio.files.project.archive import load_project, save_project
from annstudio.model.errors import StudioError
from annstudio.model.network.build import Architecture, new_project
from annstudio.model.settings import Settings

KILLS = int(os.environ.get("ANNSTUDIO_KILLS", "12"))


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_text(tmp_path / "a", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StudioError, match="the disk is full"):
        write_text(tmp_path / "a", "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]


@contextmanager
def held_open(path, monkeypatch):
    """Other systems are made to refuse as Windows does."""

    def replace(draft, target):
        if not stream.closed and os.name != "nt":
            raise PermissionError(errno.EACCES, "Access is denied")
        os.replace(draft, target)  # noqa: PTH105

    monkeypatch.setattr(Path, "replace", replace)
    with path.open() as stream:
        yield stream


def test_a_file_that_is_held_for_a_moment_is_saved(tmp_path, monkeypatch):
    write_text(tmp_path / "a", "old")
    with held_open(tmp_path / "a", monkeypatch) as stream:
        monkeypatch.setattr(time, "sleep", lambda seconds: stream.close() if seconds else None)
        write_text(tmp_path / "a", "new")
    assert (tmp_path / "a").read_text() == "new"


def test_a_file_that_stays_held_is_not_called_read_only(tmp_path, monkeypatch):
    write_text(tmp_path / "a", "old")
    with held_open(tmp_path / "a", monkeypatch), pytest.raises(StudioError, match="another program has it open"):
        write_text(tmp_path / "a", "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]


def test_hopeless_places_are_named(tmp_path, monkeypatch):
    with pytest.raises(StudioError, match="folder does not exist"):
        write_text(tmp_path / "gone" / "a", "")
    with pytest.raises(StudioError, match="it is a folder"):
        write_text(tmp_path, "")
    # Permissions do not bind the superuser, who may be running this.
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    with pytest.raises(StudioError, match="read-only"):
        write_text(tmp_path / "a", "")


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_text(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_process_killed_while_saving_leaves_the_old_file_or_the_new(tmp_path):
    projects = [new_project(starter_project().table, Architecture((200, 200)), Settings(seed=seed)) for seed in (0, 1)]
    path, random, interrupted = tmp_path / "p.ann", np.random.default_rng(0), 0
    save_project(projects[0], path)
    for _ in range(KILLS):
        if (child := os.fork()) == 0:
            try:
                for turn in range(10_000):
                    save_project(projects[turn % 2], path)
            finally:
                os._exit(1)
        deadline = time.monotonic() + 10
        while not any(tmp_path.glob(".*.tmp")) and time.monotonic() < deadline:
            time.sleep(0.001)
        time.sleep(random.uniform(0, 0.04))
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        found = load_project(path)
        assert np.array_equal(found.weights, projects[found.settings.seed].weights)
        for draft in tmp_path.glob(".*.tmp"):
            draft.unlink()
            interrupted += 1
    assert interrupted, "no kill fell within a save"
