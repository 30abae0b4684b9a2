"""Keys reach the window in front, however soon after it opens or closes they are sent."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit


def test_keys_go_to_a_dialog_that_has_only_just_opened_and_then_back_to_the_window(app):
    dialog = QDialog(app.window)
    field = QLineEdit(dialog)
    dialog.open()
    app.type("here")
    assert field.text() == "here"
    dialog.close()
    app.press(Qt.Key.Key_Shift)
    assert app.window.isActiveWindow()
