from annstudio.ui.actions.record import Action
from annstudio.ui.core.plugins import Area, Lazy, PanelSpec, Plugin

PLUGIN = Plugin(
    actions=(
        Action(
            "train.pin",
            "Pin this run",
            "Train",
            Lazy("plots.kept_runs:pin_this_run"),
            group=60,
            tip="Keep this run's curve on the error plot, to compare later runs with.",
            enabled=lambda studio: studio.document.present.run.epoch > 0,
        ),
        Action(
            "train.best",
            "Restore the best epoch",
            "Train",
            Lazy("plots.kept_runs:restore_best"),
            group=60,
            tip="Go back to the weights with the lowest validation error.",
            enabled=lambda studio: studio.document.present.run.best is not None,
        ),
    ),
    panels=(
        PanelSpec("error", "Error", Area.ERROR, Lazy("plots.error_panel:ErrorPanel")),
        PanelSpec("boundary", "Boundary", Area.OUTPUT, Lazy("plots.boundary_panel:BoundaryPanel"), 10),
        PanelSpec("hidden", "Hidden", Area.OUTPUT, Lazy("plots.hidden_panel:HiddenPanel"), 20),
        PanelSpec("scores", "Scores", Area.OUTPUT, Lazy("plots.scores_panel:ScoresPanel"), 40),
    ),
)
