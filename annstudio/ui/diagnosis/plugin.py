"""The Doctor joins the window."""

from annstudio.ui.core.plugins import Action, Plugin
from annstudio.ui.diagnosis.watch import Doctor

TIP = "Find out why this run is going badly, and what to change"

PLUGIN = Plugin(
    actions=(Action("train.doctor", "Ask the Doctor", "Train", lambda s: s.shared(Doctor).ask(), group=60, tip=TIP),),
    start=lambda studio: studio.shared(Doctor),
)
