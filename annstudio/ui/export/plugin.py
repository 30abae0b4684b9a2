"""The Export menu's reports and pictures."""

from collections.abc import Callable
from functools import partial

from annstudio.ui.actions.record import EXPORT_MENU, Action
from annstudio.ui.core.plugins import Lazy, Plugin
from annstudio.ui.core.studio import Studio

PICTURES: dict[str, Callable[[Studio], object]] = {
    "network": lambda studio: studio.project.graph.units,
    "boundary": lambda studio: studio.project.graph.inputs and studio.project.graph.outputs,
    "error": lambda studio: len(studio.project.run.curve.epochs),
}
"""Each with the test of whether there is anything to show."""

PLUGIN = Plugin(
    actions=(
        Action(
            "export.report",
            "Report (.html)…",
            EXPORT_MENU,
            partial(Lazy("export.commands:export_report"), ".html"),
            "Ctrl+Shift+E",
            group=20,
            tip="One page with the network, settings, plots, weights, predictions, worked steps and experiments.",
        ),
        Action(
            "export.report_pdf",
            "Report (.pdf)…",
            EXPORT_MENU,
            partial(Lazy("export.commands:export_report"), ".pdf"),
            group=20,
            tip="The same report on A4 pages, to print or hand in.",
        ),
        *(
            Action(
                f"export.{name}_picture",
                f"{name.capitalize()} picture…",
                EXPORT_MENU,
                Lazy(f"export.picture_commands:save_{name}"),
                group=30,
                tip="As PNG or SVG.",
                enabled=enabled,
            )
            for name, enabled in PICTURES.items()
        ),
        Action(
            "export.plots",
            "Copy or save a plot",
            EXPORT_MENU,
            group=30,
            entries=Lazy("export.picture_commands:plot_entries"),
        ),
    )
)
