"""The Surface tab joins the window."""

from annstudio.ui.core.plugins import Area, Lazy, PanelSpec, Plugin

PLUGIN = Plugin(panels=(PanelSpec("surface", "Surface", Area.OUTPUT, Lazy("surface.panel:SurfacePanel"), order=30),))
