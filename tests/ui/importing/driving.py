"""Working the import preview."""

from PySide6.QtWidgets import QApplication


def open_preview(app, path):
    app.will_choose_file(path)
    app.menu("File", "Import data…")
    app.wait_for_rest()


def paste_preview(app, text):
    QApplication.clipboard().setText(text)
    app.menu("Data", "Import from the clipboard…")
    app.wait_for_rest()


def choose(app, name, text):
    """`name` is such as `separator`, `role.3` or `kind.1`."""
    app.choose(f"import.{name}", text)
    app.wait_for_rest()


def confirm(app):
    app.click("import.confirm")
    app.wait_for_rest()


def import_data(app, path):
    open_preview(app, path)
    confirm(app)
