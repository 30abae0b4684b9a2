from functools import partial

from PySide6.QtWidgets import QApplication

from annstudio.analysis.worked.pieces import LatexStyle, TextStyle
from annstudio.document.stepper import Stride
from annstudio.ui.actions.record import Action
from annstudio.ui.core.plugins import Area, Lazy, PanelSpec, Plugin
from annstudio.ui.core.studio import Studio
from annstudio.ui.stepping.stepping import stepping_of


def copy_worksheet(style: TextStyle, studio: Studio) -> None:
    QApplication.clipboard().setText(style.sheet(stepping_of(studio).worksheet()))
    studio.say("Copied the worked steps.")


PLUGIN = Plugin(
    actions=(
        Action(
            "train.step",
            "Step",
            "Train",
            lambda studio: stepping_of(studio).forward(),
            "F6",
            group=15,
            tip="Take one small step, and see its arithmetic",
        ),
        Action(
            "train.back",
            "Step back",
            "Train",
            lambda studio: stepping_of(studio).back(),
            "Shift+F6",
            group=15,
            enabled=lambda studio: stepping_of(studio).can_go_back,
        ),
        Action("train.step_row", "Step one row", "Train", lambda s: stepping_of(s).forward(Stride.ROW), "F7", group=15),
        *(
            Action(
                f"train.copy_{name.lower()}",
                f"Copy the worked steps as {name}",
                "Train",
                partial(copy_worksheet, style),
                group=80,
                enabled=lambda studio: stepping_of(studio).step_state.traces,
            )
            for name, style in (("text", TextStyle()), ("LaTeX", LatexStyle()))
        ),
    ),
    panels=(
        PanelSpec("step", "Step", Area.TOOLBAR, Lazy("stepping.step_buttons:StepButtons")),
        PanelSpec("maths", "Maths", Area.DRAWER, Lazy("stepping.maths_panel:MathsPanel"), 10),
        PanelSpec("unit", "Unit", Area.DRAWER, Lazy("stepping.unit_panel:UnitPanel"), 15),
        PanelSpec("weights", "Weights", Area.DRAWER, Lazy("stepping.weights_panel:WeightsPanel"), 20),
        PanelSpec("trace", "Trace", Area.DRAWER, Lazy("stepping.trace_panel:TracePanel"), 25),
    ),
)
