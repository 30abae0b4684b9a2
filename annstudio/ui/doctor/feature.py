"""The Doctor joins the window."""

from annstudio.ui.actions.record import Action
from annstudio.ui.features import Feature, Lazy

TIP = "Find out why this run is going badly, and what to change"

FEATURE = Feature(
    actions=(Action("train.doctor", "Ask the Doctor", "Train", Lazy("doctor.watch:ask"), group=60, tip=TIP),),
    start=Lazy("doctor.watch:Doctor"),
)
