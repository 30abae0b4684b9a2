"""Saving, opening and dropping files through the real window."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox


def through_dialog(app, path, *menu):
    """through_dialog(app, path, "File", "Save as")"""
    app.will_choose_file(path)
    app.menu(*menu)
    app.wait_for_rest()


def answer(app, choice):
    """Answer the question about unsaved work: save, discard or cancel."""
    app.click(f"unsaved.{choice}")
    app.wait_for_rest()


def drop_file(app, path):
    """On the middle of the window, as the window system delivers it."""
    data, place = QMimeData(), QPointF(640, 250)
    data.setUrls([QUrl.fromLocalFile(str(path))])
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    for event in (QDragEnterEvent(place, *how), QDropEvent(place, *how)):
        QApplication.sendEvent(app.window.windowHandle(), event)
        assert event.isAccepted()
    app.wait_for_rest()


def will_replace(app):
    """Say yes when the next file dialog asks whether to replace a file."""
    app.when_dialog_opens(lambda box: app.click(box.button(QMessageBox.StandardButton.Yes)), QMessageBox)
