"""The commands that bring rows in and save them again."""

from annstudio.ui.actions.record import Action
from annstudio.ui.core.plugins import Lazy, Plugin

PLUGIN = Plugin(
    actions=(
        Action(
            "data.import",
            "Import data…",
            "File",
            Lazy("importing.flow:choose_and_import"),
            "Ctrl+I",
            group=30,
            tip="Read your own table from a file, such as a CSV file or a spreadsheet",
        ),
        Action(
            "data.import_clipboard",
            "Import from the clipboard…",
            "Data",
            Lazy("importing.flow:import_clipboard"),
            "Ctrl+Shift+V",
            group=10,
            tip="Read cells copied from a spreadsheet as a new table",
        ),
        Action(
            "data.attach_test",
            "Attach a test file…",
            "Data",
            Lazy("importing.flow:attach_test_file"),
            group=10,
            tip="Add rows that are scored but never trained on. Their columns must match this table’s.",
            enabled=lambda studio: studio.project.encoding.inputs and studio.project.encoding.targets,
        ),
        Action(
            "data.save_csv",
            "Save the data as CSV…",
            "Data",
            Lazy("importing.flow:save_csv"),
            group=10,
            enabled=lambda studio: studio.project.table.row_count,
        ),
    )
)
