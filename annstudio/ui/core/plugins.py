"""How a feature joins the window: its `plugin.py` lists its commands and panels as records."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from importlib import import_module
from typing import Any

from PySide6.QtWidgets import QWidget

from annstudio.ui.actions.record import Action
from annstudio.ui.core.studio import Studio

PLUGIN_MODULES = (
    "project_files.plugin",
    "importing.plugin",
    "actions.editing",
    "actions.training",
    "table.plugin",
    "canvas.plugin",
    "plots.plugin",
    "stepping.plugin",
    "surface.plugin",
    "damage.plugin",
    "diagnosis.plugin",
    "logic.plugin",
    "experiments.plugin",
    "pruning.plugin",
    "lessons.plugin",
    "export.plugin",
    "actions.viewing",
    "help.plugin",
)


class Area(Enum):
    DATA = auto()
    NETWORK = auto()
    ERROR = auto()
    OUTPUT = auto()
    """Tabs at the top right."""
    DRAWER = auto()
    """Tabs under the network."""
    PAGE = auto()
    """Whole pages beside the studio."""
    TOOLBAR = auto()
    """Right of Play."""
    DATA_HEADER = auto()
    DATA_FOOTER = auto()
    INSPECTOR = auto()
    """Shown over the canvas with the selection."""


@dataclass(frozen=True)
class PanelSpec:
    id: str
    title: str
    area: Area
    build: Callable[[Studio], QWidget]
    """Called when the panel is first shown."""
    order: int = 50


@dataclass(frozen=True)
class Plugin:
    actions: Sequence[Action] = ()
    panels: Sequence[PanelSpec] = ()
    start: Callable[[Studio], object] | None = None
    """Called once the window is up."""


@dataclass(frozen=True)
class Lazy:
    """A function or class, named like `canvas.panel:NetworkPanel`, that is imported when first called."""

    name: str

    def load(self) -> Any:
        module, attribute = self.name.split(":")
        return getattr(import_module(f"annstudio.ui.{module}"), attribute)

    def __call__(self, *arguments: Any) -> Any:
        return self.load()(*arguments)


def load_plugins() -> list[Plugin]:
    return [import_module(f"annstudio.ui.{name}").PLUGIN for name in PLUGIN_MODULES]
