"""The Prune tab joins the window."""

from annstudio.ui.actions.record import Action
from annstudio.ui.core.plugins import Area, Lazy, PanelSpec, Plugin

PLUGIN = Plugin(
    actions=(Action("network.prune", "Prune…", "Network", lambda studio: studio.reveal("prune"), group=70),),
    panels=(PanelSpec("prune", "Prune", Area.DRAWER, Lazy("pruning.panel:PrunePanel"), order=60),),
)
