from typing import TYPE_CHECKING

from annstudio.ui.core.plugins import Action, Area, PanelSpec, Plugin, lazy_modules

if TYPE_CHECKING:
    from annstudio.ui.plots import boundary_panel, error_panel, hidden_panel, kept_runs, scores_panel
else:
    boundary_panel, error_panel, hidden_panel, kept_runs, scores_panel = lazy_modules(
        __package__, "boundary_panel", "error_panel", "hidden_panel", "kept_runs", "scores_panel"
    )

PLUGIN = Plugin(
    actions=(
        Action(
            "train.pin",
            "Pin this run",
            "Train",
            kept_runs.pin_this_run,
            group=60,
            tip="Keep this run's curve on the error plot, to compare later runs with.",
            enabled=lambda studio: studio.document.present.run.epoch > 0,
        ),
        Action(
            "train.best",
            "Restore the best epoch",
            "Train",
            kept_runs.restore_best,
            group=60,
            tip="Go back to the weights with the lowest validation error.",
            enabled=lambda studio: studio.document.present.run.best is not None,
        ),
    ),
    panels=(
        PanelSpec("error", "Error", Area.ERROR, error_panel.ErrorPanel),
        PanelSpec("boundary", "Boundary", Area.OUTPUT, boundary_panel.BoundaryPanel, 10),
        PanelSpec("hidden", "Hidden", Area.OUTPUT, hidden_panel.HiddenPanel, 20),
        PanelSpec("scores", "Scores", Area.OUTPUT, scores_panel.ScoresPanel, 40),
    ),
)
