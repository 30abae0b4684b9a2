"""The Doctor joins the window."""

from annstudio.ui.actions.record import Action
from annstudio.ui.core.plugins import Lazy, Plugin

TIP = "Find out why this run is going badly, and what to change"

PLUGIN = Plugin(
    actions=(Action("train.doctor", "Ask the Doctor", "Train", Lazy("diagnosis.watch:ask"), group=60, tip=TIP),),
    start=Lazy("diagnosis.watch:Doctor"),
)
