"""The Doctor joins the window."""

from typing import TYPE_CHECKING

from annstudio.ui.core.plugins import Action, LazyModule, Plugin

if TYPE_CHECKING:
    from annstudio.ui.diagnosis import watch
else:
    watch = LazyModule("annstudio.ui.diagnosis.watch")

TIP = "Find out why this run is going badly, and what to change"

PLUGIN = Plugin(
    actions=(Action("train.doctor", "Ask the Doctor", "Train", watch.ask, group=60, tip=TIP),),
    start=watch.start,
)
