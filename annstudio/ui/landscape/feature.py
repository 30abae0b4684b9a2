"""The Surface tab joins the window."""

from annstudio.ui.features import Area, Feature, Lazy, PanelSpec

FEATURE = Feature(
    panels=(PanelSpec("surface", "Surface", Area.OUTPUT, Lazy("landscape.panel:SurfacePanel"), order=30),)
)
