"""How the logic bench joins the window."""

from annstudio.ui.actions.record import Action
from annstudio.ui.core.plugins import Area, Lazy, PanelSpec, Plugin

PLUGIN = Plugin(
    actions=(
        Action(
            "logic.formula", "Type a formula", "Data", Lazy("logic.commands:focus_formula"), "Ctrl+Shift+F", group=15
        ),
        Action(
            "logic.build",
            "Build network from the table",
            "Network",
            Lazy("logic.commands:build"),
            "Ctrl+B",
            group=70,
            tip="Set the weights with no training: one unit if that is enough, or else a hidden unit per clause",
        ),
        Action("logic.build_as", "Build network as", "Network", group=70, entries=Lazy("logic.commands:build_choices")),
    ),
    panels=(
        PanelSpec("formula", "Formula", Area.DATA_HEADER, Lazy("logic.formula_panel:FormulaPanel")),
        PanelSpec("verdict", "Separability", Area.DATA_FOOTER, Lazy("logic.verdict_card:VerdictCard")),
        PanelSpec("unit_formula", "The unit's formula", Area.INSPECTOR, Lazy("logic.unit_formula:UnitFormula")),
        PanelSpec("logic", "Logic", Area.PAGE, Lazy("logic.page:LogicPage"), order=10),
    ),
)
