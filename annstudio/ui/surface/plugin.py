"""The Surface tab joins the window."""

from typing import TYPE_CHECKING

from annstudio.ui.core.plugins import Area, LazyModule, PanelSpec, Plugin

if TYPE_CHECKING:
    from annstudio.ui.surface import panel
else:
    panel = LazyModule("annstudio.ui.surface.panel")

PLUGIN = Plugin(panels=(PanelSpec("surface", "Surface", Area.OUTPUT, panel.SurfacePanel, order=30),))
