"""The Experiments page joins the window."""

from annstudio.ui.core.plugins import Area, Lazy, PanelSpec, Plugin

PLUGIN = Plugin(
    panels=(PanelSpec("experiments", "Experiments", Area.PAGE, Lazy("experiments.page:ExperimentsPage"), order=20),)
)
