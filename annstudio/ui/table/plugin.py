"""The table's commands and panels."""

from annstudio.ui.actions.record import Action
from annstudio.ui.core.plugins import Area, Lazy, PanelSpec, Plugin

PLUGIN = Plugin(
    actions=(
        Action(
            "data.choose",
            "Choose a data set…",
            "Data",
            Lazy("table.chooser:open_chooser"),
            "Ctrl+Shift+D",
            group=5,
            enabled=lambda studio: "datasets" not in studio.view.hidden_controls,
        ),
        Action(
            "data.add_row",
            "Add a row",
            "Data",
            Lazy("table.commands:add_row"),
            group=60,
            enabled=lambda studio: studio.project.table.columns,
        ),
        Action("data.columns", "Add a column", "Data", group=60, entries=Lazy("table.commands:column_entries")),
        Action("data.show", "Show only", "Data", group=60, entries=Lazy("table.commands:filter_entries")),
        Action(
            "data.encoding",
            "Columns and encoding…",
            "Data",
            Lazy("table.encoding_window:show_encoding"),
            group=70,
            tip="Columns and encoding: roles, scaling, derived inputs and the validation share",
        ),
        Action(
            "data.refit",
            "Refit the encoding",
            "Data",
            Lazy("table.commands:refit_encoding"),
            group=70,
            tip="Take the scaling, the categories and the stand-ins for empty cells from today’s training rows",
        ),
        Action(
            "data.weight_pictures",
            "Weights as pictures",
            "Network",
            Lazy("table.weight_pictures:show_weight_pictures"),
            group=90,
            tip="Where the inputs are pixels, see what each first-layer unit looks for",
        ),
        Action("data.predict", "Predict new rows", "Data", lambda studio: studio.reveal("predict"), group=80),
    ),
    panels=(
        PanelSpec("data", "Data", Area.DATA, Lazy("table.panel:DataPanel")),
        PanelSpec("predict", "Predict", Area.DRAWER, Lazy("table.predict:PredictPanel"), 40),
    ),
)
