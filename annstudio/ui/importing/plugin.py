"""The commands that bring rows in and save them again."""

from typing import TYPE_CHECKING

from annstudio.ui.core.plugins import Action, LazyModule, Plugin
from annstudio.ui.core.studio import Studio

if TYPE_CHECKING:
    from annstudio.ui.importing import flow
else:
    flow = LazyModule("annstudio.ui.importing.flow")


def _take_requests(studio: Studio) -> None:
    studio.file_import_requested.connect(lambda path: flow.import_file(studio, path))
    studio.text_import_requested.connect(lambda text: flow.import_text(studio, text))


PLUGIN = Plugin(
    actions=(
        Action(
            "data.import",
            "Import data…",
            "File",
            flow.choose_and_import,
            "Ctrl+I",
            group=30,
            tip="Read your own table from a file, such as a CSV file or a spreadsheet",
        ),
        Action(
            "data.import_clipboard",
            "Import from the clipboard…",
            "Data",
            flow.import_clipboard,
            "Ctrl+Shift+V",
            group=10,
            tip="Read cells copied from a spreadsheet as a new table",
        ),
        Action(
            "data.attach_test",
            "Attach a test file…",
            "Data",
            flow.attach_test_file,
            group=10,
            tip="Add rows that are scored but never trained on. Their columns must match this table’s.",
            enabled=lambda studio: studio.project.encoding.inputs and studio.project.encoding.targets,
        ),
        Action(
            "data.save_csv",
            "Save the data as CSV…",
            "Data",
            flow.save_csv,
            group=10,
            enabled=lambda studio: studio.project.table.row_count,
        ),
    ),
    start=_take_requests,
)
