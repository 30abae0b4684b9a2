from functools import partial

from PySide6.QtWidgets import QApplication

from annstudio.analysis.worked.pieces import LatexStyle, TextStyle
from annstudio.document.stepper import Stride
from annstudio.ui.actions.record import Action
from annstudio.ui.features import Area, Feature, Lazy, PanelSpec
from annstudio.ui.inside.stepping import stepping_of
from annstudio.ui.studio import Studio


def copy_worksheet(style: TextStyle, studio: Studio) -> None:
    QApplication.clipboard().setText(style.sheet(stepping_of(studio).worksheet()))
    studio.say("Copied the worked steps.")


FEATURE = Feature(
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
                enabled=lambda studio: stepping_of(studio).stand.traces,
            )
            for name, style in (("text", TextStyle()), ("LaTeX", LatexStyle()))
        ),
    ),
    panels=(
        PanelSpec("step", "Step", Area.TOOLBAR, Lazy("inside.step_buttons:StepButtons")),
        PanelSpec("maths", "Maths", Area.DRAWER, Lazy("inside.maths_panel:MathsPanel"), 10),
        PanelSpec("unit", "Unit", Area.DRAWER, Lazy("inside.unit_panel:UnitPanel"), 15),
        PanelSpec("weights", "Weights", Area.DRAWER, Lazy("inside.weights_panel:WeightsPanel"), 20),
        PanelSpec("trace", "Trace", Area.DRAWER, Lazy("inside.trace_panel:TracePanel"), 25),
    ),
)
