"""The Network card and the Network menu."""

from collections.abc import Callable
from functools import partial

from annstudio.ui.actions.record import Action, Shortcut
from annstudio.ui.core.plugins import Area, Lazy, PanelSpec, Plugin
from annstudio.ui.core.studio import Studio


def _may_add(studio: Studio) -> bool:
    return "palette" not in studio.view.hidden_controls


def _computes(studio: Studio) -> bool:
    return max(studio.view.selection.units, default=-1) >= studio.project.graph.inputs.stop


def _feeds(studio: Studio) -> bool:
    return 0 <= max(studio.view.selection.units, default=-1) < studio.project.graph.outputs.start


def _has_weights(studio: Studio) -> bool:
    return bool(studio.view.selection.links) or _computes(studio)


def _passes_on(studio: Studio) -> bool:
    selection = studio.view.selection
    return bool(selection.links) or 0 <= min(selection.units, default=-1) < studio.project.graph.outputs.start


def _is_one_unit(studio: Studio) -> bool:
    return studio.view.selection.unit is not None


def _is_several(studio: Studio) -> bool:
    return len(studio.view.selection.units) > 1


def _entry(
    group: int,
    name: str,
    text: str,
    handler: Callable[[Studio], object],
    shortcut: Shortcut | tuple[Shortcut, ...] = (),
    enabled: Callable[[Studio], bool] | None = None,
    tip: str = "",
) -> Action:
    return Action(f"network.{name}", text, "Network", handler, shortcut, group, tip=tip, enabled=enabled)


def _menu(name: str) -> Lazy:
    return Lazy(f"canvas.menu:{name}")


def _command(name: str) -> Callable[[Studio], object]:
    return partial(_menu("on_canvas"), Lazy(f"canvas.commands:{name}"))


NEW_TIP = "A layered network for this table, such as 8, 8 hidden units"
SINGLE_TIP = "No hidden units: the inputs feed each output directly"
CONNECT_TIP = "Link every selected unit on the left to every selected unit on the right"

PLUGIN = Plugin(
    actions=(
        _entry(10, "new", "New network…", Lazy("canvas.new_network:ask_for_network"), "Ctrl+Shift+N", tip=NEW_TIP),
        _entry(10, "single_unit", "Single unit", _command("single_unit"), tip=SINGLE_TIP),
        _entry(20, "add_input", "Add an input", _command("add_input"), enabled=_may_add),
        _entry(20, "add_unit", "Add a unit", _command("add_unit"), "Ctrl+U", _may_add),
        _entry(20, "add_free_unit", "Add a free unit", _command("add_free_unit"), enabled=_may_add),
        _entry(20, "add_layer", "Add a layer", _command("add_layer"), "Ctrl+Shift+U", _may_add),
        _entry(20, "add_output", "Add an output", _command("add_output"), enabled=_may_add),
        _entry(30, "select", "Select with the arrow keys", _menu("select_first"), "Ctrl+J"),
        _entry(30, "link", "Link to…", _menu("choose_target"), "Ctrl+K", _feeds),
        _entry(30, "connect", "Connect fully", _command("connect_groups"), "Ctrl+Shift+K", _is_several, CONNECT_TIP),
        _entry(40, "edit_weights", "Edit weights", _menu("edit_weights"), tip="Enter, on the canvas"),
        _entry(40, "rename", "Rename", _menu("rename"), enabled=_is_one_unit, tip="F2, on the canvas"),
        _entry(40, "activation", "Activation…", _menu("choose_activation"), enabled=_computes),
        _entry(40, "freeze", "Freeze or unfreeze", _command("toggle_frozen"), enabled=_has_weights),
        _entry(40, "off", "Switch off or on", _command("toggle_off"), enabled=_passes_on),
        _entry(40, "bias", "Switch the bias off or on", _command("toggle_bias"), enabled=_computes),
        _entry(80, "tidy", "Tidy", _menu("tidy"), tip="Put the units in columns"),
        Action("network.fit", "Fit the network", "View", _menu("fit"), "Ctrl+0", 30, tip="Show the whole network"),
        Action("network.zoom_in", "Zoom in", "View", _menu("zoom_in"), ("Ctrl++", "Ctrl+="), 30),
        Action("network.zoom_out", "Zoom out", "View", _menu("zoom_out"), "Ctrl+-", 30),
    ),
    panels=(PanelSpec("network", "Network", Area.NETWORK, Lazy("canvas.panel:NetworkPanel")),),
)
