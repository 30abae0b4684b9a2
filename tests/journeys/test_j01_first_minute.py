"""J1: launch, press Play once, and watch the network learn XOR."""

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from annstudio.document.pace import Pace
from annstudio.engine.forward import unit_values
from tests.ui.canvas.driving import hover_unit
from tests.ui.plots import driving as plots
from tests.ui.table.driving import shown_outputs


def test_one_click_learns_xor_and_hovering_enlarges_a_units_map(app):
    settings, graph = app.project.settings, app.project.graph
    assert [len(graph.inputs), len(graph.hidden), len(graph.outputs)] == [2, 4, 1]
    assert (app.project.table.name, settings.rate, settings.momentum) == ("XOR", 0.5, 0.9)
    assert app.studio.document.pace is Pace.WATCH
    assert "teaches itself XOR" in app.text("lesson.welcome")
    history = " ".join(label.text() for label in app.find("lesson.card").findChildren(QLabel) if label.isVisible())
    assert all(name in history for name in ("Rosenblatt", "Minsky and Papert", "Back-propagation"))
    errors_shown = set()
    app.studio.changed.connect(lambda: errors_shown.add(app.text("error.value")))

    app.click("train.play")
    app.wait_for_rest()

    assert len(errors_shown) > 5, "the run should unfold, not jump to its end"
    assert app.text("status").startswith(f"Solved after {app.project.run.epoch} epochs")
    assert plots.tally(app) == "4 of 4 correct"
    assert [float(text) for text in shown_outputs(app)] == pytest.approx([0, 1, 1, 0], abs=0.1001)
    corners = [(0.1, 0.1), (0.1, 0.9), (0.9, 0.1), (0.9, 0.9)]
    assert [plots.side_at(app, *corner) for corner in corners] == ["low", "high", "high", "low"]

    hover_unit(app, "h1")

    assert "Output of h1" in plots.texts(app, "boundary.chart")
    fires = unit_values(app.project, np.array(corners))[:, graph.index["h1"]] > 0.5
    assert [plots.side_at(app, *corner) == "high" for corner in corners] == fires.tolist()
