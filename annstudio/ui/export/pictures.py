"""Pictures for the command line, which has no window."""

from pathlib import Path

from annstudio.model.project import Project
from annstudio.ui.system_check import start_qt


def save_network_picture(project: Project, path: Path) -> None:
    """As SVG or PNG, by the suffix. It needs no display."""
    app = start_qt(offscreen=True)
    # Qt is loaded only now, so that a missing system library gets its explanation.
    from annstudio.ui.canvas.picture import network_picture
    from annstudio.ui.theme import apply_theme, load_theme

    theme = load_theme("light")
    if not app.styleSheet():
        apply_theme(theme)
    network_picture(project, theme).save(path)
