from annstudio.ui.actions.record import Action
from annstudio.ui.core.plugins import Lazy, Plugin

PLUGIN = Plugin(
    actions=(
        Action("help.manual", "Manual", "Help", Lazy("help.manual:open_manual"), "F1", group=10),
        Action("help.shortcuts", "Keyboard shortcuts", "Help", Lazy("help.sheets:open_shortcuts"), "Ctrl+/", group=10),
        Action("help.about", "About ANN Studio", "Help", Lazy("help.sheets:open_about"), group=90),
    )
)
