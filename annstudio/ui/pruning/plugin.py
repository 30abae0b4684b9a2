"""The Prune tab joins the window."""

from typing import TYPE_CHECKING

from annstudio.ui.core.plugins import Action, Area, LazyModule, PanelSpec, Plugin

if TYPE_CHECKING:
    from annstudio.ui.pruning import panel
else:
    panel = LazyModule("annstudio.ui.pruning.panel")

PLUGIN = Plugin(
    actions=(Action("network.prune", "Prune…", "Network", lambda studio: studio.reveal("prune"), group=70),),
    panels=(PanelSpec("prune", "Prune", Area.DRAWER, panel.PrunePanel, order=60),),
)
