"""What goes on for as long as the window is open: files dropped on it, autosave, and the question at closing."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent

from annstudio.ui.core.studio import Studio
from annstudio.ui.project_files.autosave import Autosave
from annstudio.ui.project_files.commands import open_path
from annstudio.ui.project_files.saving import when_safe

DRAG_EVENTS = (QEvent.Type.DragEnter, QEvent.Type.DragMove, QEvent.Type.Drop)


def start(studio: Studio) -> None:
    autosave = Autosave(studio)
    studio.close_guards.append(CloseGuard(studio, autosave).may_close)
    FileDrops(studio)
    autosave.offer_recovery()


class CloseGuard(QObject):
    def __init__(self, studio: Studio, autosave: Autosave) -> None:
        super().__init__(studio)
        self._studio, self._autosave = studio, autosave
        self._is_asking = self._is_safe = False

    def may_close(self) -> bool:
        """Where there is something to ask or to wait for, say no, and close the window again once that is settled."""
        if not self._is_safe:
            self._is_asking = True
            when_safe(self._studio, self._allow)
            self._is_asking = False
        if self._is_safe:
            self._autosave.close()
        return self._is_safe

    def _allow(self) -> None:
        self._is_safe = True
        if not self._is_asking:
            self._studio.window.close()


class FileDrops(QObject):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._studio = studio
        studio.window.setAcceptDrops(True)
        studio.window.installEventFilter(self)
        # The native window sees a drag first; the canvas or a text field would otherwise keep it.
        studio.window.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in DRAG_EVENTS or not isinstance(event, QDropEvent):
            return False
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if not paths:
            return False
        # Accepting a move would tell a file manager to delete the file.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.Drop:
            # The program that the file came from waits until this returns.
            QTimer.singleShot(0, self, lambda: self._open(paths))
        return True

    def _open(self, paths: list[Path]) -> None:
        open_path(self._studio, paths[0])
        if len(paths) > 1:
            self._studio.notify(f"A window holds one file at a time, so only {paths[0].name} was taken.")
