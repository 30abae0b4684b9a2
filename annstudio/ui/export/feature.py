"""The Export menu's reports and pictures."""

from functools import partial

from annstudio.ui.actions.record import EXPORT_MENU, Action
from annstudio.ui.features import Feature, Lazy

FEATURE = Feature(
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
            )
            for name in ("network", "boundary", "error")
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
