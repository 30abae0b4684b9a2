"""The File menu, and the network's entries in the Export menu."""

from functools import partial

from annstudio.files.exports.formats import FORMATS
from annstudio.ui.actions.record import EXPORT_MENU, Action
from annstudio.ui.core.plugins import Lazy, Plugin

PLUGIN = Plugin(
    actions=(
        Action("file.new", "New", "File", Lazy("project_files.commands:new"), "Ctrl+N", group=10),
        Action("file.open", "Open…", "File", Lazy("project_files.commands:choose_and_open"), "Ctrl+O", group=10),
        Action("file.recent", "Open recent", "File", group=10, entries=Lazy("project_files.recent:recent_entries")),
        Action("file.save", "Save", "File", Lazy("project_files.saving:save"), "Ctrl+S", group=20),
        Action("file.save_as", "Save as…", "File", Lazy("project_files.saving:save_as"), "Ctrl+Shift+S", group=20),
        Action(
            "file.import_weights",
            "Import weights…",
            "File",
            Lazy("project_files.commands:import_weights"),
            group=30,
            tip="Put the network of a weights file on this table. Its columns must match by name.",
        ),
        *(
            Action(
                f"export{suffix}",
                f"{form.name} ({suffix})…",
                EXPORT_MENU,
                partial(Lazy("project_files.saving:export"), form),
                "Ctrl+E" if suffix == ".json" else (),
                group=10,
                tip=f"{form.summary}.",
            )
            for suffix, form in FORMATS.items()
        ),
        Action("file.quit", "Quit", "File", lambda studio: studio.window.close(), "Ctrl+Q", group=99),
    ),
    start=Lazy("project_files.watching:start"),
)
