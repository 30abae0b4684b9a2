"""A command that the user can give. Menus, buttons and the shortcut list are all generated from these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from PySide6.QtGui import QKeySequence

from annstudio.ui.core.studio import Studio

MENUS = ("File", "Edit", "Data", "Network", "Train", "View", "Lessons", "Help")
EXPORT_MENU = "Export"
"""Under File, and behind the toolbar's Export button."""

Shortcut: TypeAlias = str | QKeySequence.StandardKey


@dataclass(frozen=True)
class Action:
    id: str
    text: str
    menu: str
    handler: Callable[[Studio], object] | None = None
    shortcut: Shortcut | tuple[Shortcut, ...] = ()
    group: int = 50
    """Menus are sorted by group, with a line between groups."""
    icon: str = ""
    tip: str = ""
    enabled: Callable[[Studio], object] | None = None
    """This, `checked` and `live_text` are asked at every change, so they must be quick."""
    checked: Callable[[Studio], bool] | None = None
    live_text: Callable[[Studio], str] | None = None
    entries: Callable[[Studio], Sequence["Action"]] | None = None
    """Makes it a submenu, filled each time it opens."""
