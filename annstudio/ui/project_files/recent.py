"""The files that were opened or saved last."""

import json
from functools import partial
from pathlib import Path

from annstudio.ui.actions.record import Action
from annstudio.ui.core.plugins import Lazy
from annstudio.ui.core.preferences import preferences
from annstudio.ui.core.studio import Studio

KEY = "recent"
MOST = 10


def recent_files() -> list[Path]:
    try:
        return [Path(name) for name in json.loads(str(preferences().value(KEY, "[]")))]
    except (ValueError, TypeError):
        return []


def remember(path: Path) -> None:
    _store([path, *(other for other in recent_files() if other != path)][:MOST])


def forget(path: Path) -> None:
    _store([other for other in recent_files() if other != path])


def recent_entries(studio: Studio) -> list[Action]:
    entries = [
        Action(f"file.recent.{place}", f"{path.name}  –  {path.parent}", "", partial(_open, path), group=1)
        for place, path in enumerate(recent_files())
    ]
    if not entries:
        return [Action("file.recent.none", "No files yet", "", enabled=lambda _: False)]
    return [*entries, Action("file.recent.clear", "Clear this list", "", lambda _: _store([]), group=2)]


def _open(path: Path, studio: Studio) -> None:
    Lazy("project_files.commands:open_path")(studio, path)


def _store(paths: list[Path]) -> None:
    preferences().setValue(KEY, json.dumps([str(path) for path in paths]))
