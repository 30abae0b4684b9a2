"""What one window knows about its files."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt

from annstudio.files.stamp import Stamp
from annstudio.ui.core.studio import Studio


class FilingState(QObject):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.stamps: dict[Path, Stamp | None] = {}
        """Each file as this window last read or wrote it."""
        self.openings = 0
        """Counts the projects, so that a slow save is not credited to a later one."""
        studio.opened.connect(self._count)

    def _count(self) -> None:
        self.openings += 1


def state_of(studio: Studio) -> FilingState:
    return studio.findChild(FilingState, options=Qt.FindChildOption.FindDirectChildrenOnly) or FilingState(studio)


def project_name(studio: Studio) -> str:
    path = studio.document.path
    return path.stem if path else studio.project.table.name or "Untitled"
