"""The Experiments page joins the window."""

from annstudio.ui.features import Area, Feature, Lazy, PanelSpec

FEATURE = Feature(
    panels=(PanelSpec("experiments", "Experiments", Area.PAGE, Lazy("experiments.page:ExperimentsPage"), order=20),)
)
