"""Asking for a file or a folder. All dialogs start in the folder that was used last."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from annstudio.ui.core.preferences import preferences
from annstudio.ui.core.studio import Studio


def ask_open_path(studio: Studio, title: str, name_filter: str = "") -> Path | None:
    """`name_filter` is Qt's, such as `Projects (*.ann)`. "All files" is always offered too."""
    dialog = _dialog(studio, title)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([*filter(None, [name_filter]), "All files (*)"])
    return _answer(dialog)


def ask_save_path(studio: Studio, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` maps suffixes to descriptions, such as `.json` to `Weights`. `name` has no suffix."""
    dialog = _dialog(studio, title)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    suffixes = {f"{description} (*{suffix})": suffix for suffix, description in kinds.items()}
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(re.sub(r'[\\/:*?"<>|\s]+', " ", name).strip() + next(iter(kinds)))
    return _answer(dialog)


def ask_folder(studio: Studio, title: str) -> Path | None:
    dialog = _dialog(studio, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return _answer(dialog)


def _dialog(studio: Studio, title: str) -> QFileDialog:
    return QFileDialog(studio.window, title, str(preferences().value("folder", str(Path.home()))))


def _answer(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path:
        preferences().setValue("folder", str(path.parent))
    return path
