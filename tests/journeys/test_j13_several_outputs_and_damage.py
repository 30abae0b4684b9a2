"""The 8-3-8 encoder's hidden codes, and a network that loses units and recovers."""

import numpy as np
import pytest

from tests.ui.canvas.driving import new_network
from tests.ui.plots.driving import click_at, hidden_values
from tests.ui.table.driving import choose_data


def set_more(app, **settings):
    app.click("setting.more")
    for name, value in settings.items():
        app.enter(f"more.{name}", value)
    app.find("more").close()
    app.settle()


def test_eight_outputs_through_three_hidden_units(app):
    choose_data(app, "encoder")
    app.enter("setting.rate", 0.3)
    app.enter("setting.momentum", 0)
    set_more(app, init_range=0.1, epochs=5000)
    app.train()
    assert app.studio.evaluation.outputs.argmax(axis=1).tolist() == list(range(8))
    assert not app.is_showing("notice")
    app.click("tab.hidden")
    app.click("tab.values")
    app.wait_for_rest()
    codes = np.array(list(hidden_values(app).values()))
    assert codes.shape == (8, 3)
    assert len(np.unique(codes, axis=0)) == 8


def test_majority_loses_units_and_recovers(app):
    choose_data(app, "majority")
    new_network(app, 8)
    set_more(app, epochs=500, tolerance=0)
    app.train()
    app.click("tab.damage")
    app.wait_for_rest()
    decline = app.find("damage").decline
    assert decline.mean[[0, 1, 2, 4, 6, 8]] == pytest.approx([100, 97, 92, 85, 69, 50], abs=8)
    assert (app.text("damage.now"), app.text("damage.score")) == ("Now 0 of 8 off", "8 of 8 correct")

    click_at(app, "damage.chart", 6, 50)
    app.click("damage.more")
    assert (app.text("damage.now"), app.text("damage.score")) == ("Now 7 of 8 off", "4 of 8 correct")
    app.click("damage.retrain")
    app.wait_for_rest()
    assert (app.text("damage.now"), app.text("damage.score")) == ("Now 7 of 8 off", "8 of 8 correct")
    assert app.find("damage").decline is decline
    app.click("damage.repair")
    assert not any(unit.off for unit in app.project.graph.units)
