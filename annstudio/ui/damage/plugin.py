"""The Damage tab joins the window."""

from typing import TYPE_CHECKING

from annstudio.ui.core.plugins import Action, Area, LazyModule, PanelSpec, Plugin

if TYPE_CHECKING:
    from annstudio.ui.damage import panel
else:
    panel = LazyModule("annstudio.ui.damage.panel")

PLUGIN = Plugin(
    actions=(Action("network.damage", "Damage…", "Network", lambda studio: studio.reveal("damage"), group=70),),
    panels=(PanelSpec("damage", "Damage", Area.DRAWER, panel.DamagePanel, order=50),),
)
