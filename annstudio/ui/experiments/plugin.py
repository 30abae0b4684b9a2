"""The Experiments page joins the window."""

from typing import TYPE_CHECKING

from annstudio.ui.core.plugins import Area, LazyModule, PanelSpec, Plugin

if TYPE_CHECKING:
    from annstudio.ui.experiments import page
else:
    page = LazyModule("annstudio.ui.experiments.page")

PLUGIN = Plugin(panels=(PanelSpec("experiments", "Experiments", Area.PAGE, page.ExperimentsPage, order=20),))
