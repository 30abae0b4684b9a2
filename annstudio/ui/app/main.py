"""The desktop app's entry point. It imports no Qt itself, so that a missing library gets a message."""

from pathlib import Path

from annstudio.ui.app.system_check import start_qt


def run(path: Path | None = None) -> int:
    app = start_qt()
    from annstudio.ui.app.startup import open_window

    window = open_window(app, path)
    status = app.exec()
    window.deleteLater()
    return status
