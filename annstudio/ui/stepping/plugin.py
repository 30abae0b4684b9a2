from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from annstudio.analysis.worked.pieces import LatexStyle, TextStyle
from annstudio.document.stepper import Stride
from annstudio.ui.core.plugins import Action, Area, PanelSpec, Plugin, lazy_modules
from annstudio.ui.core.studio import Studio
from annstudio.ui.stepping.stepping import Stepping

if TYPE_CHECKING:
    from annstudio.ui.stepping import maths_panel, step_buttons, trace_panel, unit_panel, weights_panel
else:
    maths_panel, step_buttons, trace_panel, unit_panel, weights_panel = lazy_modules(
        __package__, "maths_panel", "step_buttons", "trace_panel", "unit_panel", "weights_panel"
    )


def copy_worksheet(style: TextStyle, studio: Studio) -> None:
    QApplication.clipboard().setText(style.sheet(studio.shared(Stepping).worksheet()))
    studio.say("Copied the worked steps.")


PLUGIN = Plugin(
    actions=(
        Action(
            "train.step",
            "Step",
            "Train",
            lambda studio: studio.shared(Stepping).forward(),
            "F6",
            group=15,
            tip="Take one small step, and see its arithmetic",
        ),
        Action(
            "train.back",
            "Step back",
            "Train",
            lambda studio: studio.shared(Stepping).back(),
            "Shift+F6",
            group=15,
            enabled=lambda studio: studio.shared(Stepping).can_go_back,
        ),
        Action(
            "train.step_row", "Step one row", "Train", lambda s: s.shared(Stepping).forward(Stride.ROW), "F7", group=15
        ),
        *(
            Action(
                f"train.copy_{name.lower()}",
                f"Copy the worked steps as {name}",
                "Train",
                partial(copy_worksheet, style),
                group=80,
                enabled=lambda studio: studio.shared(Stepping).step_state.traces,
            )
            for name, style in (("text", TextStyle()), ("LaTeX", LatexStyle()))
        ),
    ),
    panels=(
        PanelSpec("step", "Step", Area.TOOLBAR, step_buttons.StepButtons),
        PanelSpec("maths", "Maths", Area.DRAWER, maths_panel.MathsPanel, 10),
        PanelSpec("unit", "Unit", Area.DRAWER, unit_panel.UnitPanel, 15),
        PanelSpec("weights", "Weights", Area.DRAWER, weights_panel.WeightsPanel, 20),
        PanelSpec("trace", "Trace", Area.DRAWER, trace_panel.TracePanel, 25),
    ),
)
