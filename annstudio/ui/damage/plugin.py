"""The Damage tab joins the window."""

from annstudio.ui.actions.record import Action
from annstudio.ui.core.plugins import Area, Lazy, PanelSpec, Plugin

PLUGIN = Plugin(
    actions=(Action("network.damage", "Damage…", "Network", lambda studio: studio.reveal("damage"), group=70),),
    panels=(PanelSpec("damage", "Damage", Area.DRAWER, Lazy("damage.panel:DamagePanel"), order=50),),
)
