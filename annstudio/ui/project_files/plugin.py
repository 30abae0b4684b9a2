"""The File menu, and the network's entries in the Export menu."""

from functools import partial
from typing import TYPE_CHECKING

from annstudio.files.exports.formats import FORMATS
from annstudio.ui.core.plugins import EXPORT_MENU, Action, Plugin, lazy_modules

if TYPE_CHECKING:
    from annstudio.ui.project_files import commands, saving, watching
else:
    commands, saving, watching = lazy_modules(__package__, "commands", "saving", "watching")

PLUGIN = Plugin(
    actions=(
        Action("file.new", "New", "File", commands.new, "Ctrl+N", group=10),
        Action("file.open", "Open…", "File", commands.choose_and_open, "Ctrl+O", group=10),
        Action("file.recent", "Open recent", "File", group=10, entries=commands.recent_entries),
        Action("file.save", "Save", "File", saving.save, "Ctrl+S", group=20),
        Action("file.save_as", "Save as…", "File", saving.save_as, "Ctrl+Shift+S", group=20),
        Action(
            "file.import_weights",
            "Import weights…",
            "File",
            commands.import_weights,
            group=30,
            tip="Put the network of a weights file on this table. Its columns must match by name.",
        ),
        *(
            Action(
                f"export{suffix}",
                f"{form.name} ({suffix})…",
                EXPORT_MENU,
                partial(saving.export, form),
                "Ctrl+E" if suffix == ".json" else (),
                group=10,
                tip=f"{form.summary}.",
            )
            for suffix, form in FORMATS.items()
        ),
        Action("file.quit", "Quit", "File", lambda studio: studio.window.close(), "Ctrl+Q", group=99),
    ),
    start=watching.start,
)
