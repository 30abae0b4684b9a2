"""What the app remembers between starts."""

import os
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings


def user_folder() -> Path:
    """Holds the preferences, the log and the autosaves. ANNSTUDIO_HOME moves it."""
    return Path(os.environ.get("ANNSTUDIO_HOME") or platformdirs.user_data_dir("annstudio", appauthor=False))


def preferences() -> QSettings:
    return QSettings(str(user_folder() / "preferences.ini"), QSettings.Format.IniFormat)
