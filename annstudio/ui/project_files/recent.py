"""The files that were opened or saved last."""

import json
from pathlib import Path

from annstudio.ui.core.preferences import preferences

KEY = "recent"
MOST = 10


def recent_files() -> list[Path]:
    try:
        return [Path(name) for name in json.loads(str(preferences().value(KEY, "[]")))]
    except (ValueError, TypeError):
        return []


def remember(path: Path) -> None:
    store_recent([path, *(other for other in recent_files() if other != path)][:MOST])


def forget(path: Path) -> None:
    store_recent([other for other in recent_files() if other != path])


def store_recent(paths: list[Path]) -> None:
    preferences().setValue(KEY, json.dumps([str(path) for path in paths]))
