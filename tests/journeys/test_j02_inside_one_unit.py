"""J2: a neuron beside a unit, its sum, three activations, and the threshold as a weight."""

from annstudio.resources import resource_path
from tests.ui.canvas import driving as canvas
from tests.ui.lessons.driving import is_done, next_step, tick_box
from tests.ui.stepping.driving import equations_in
from tests.ui.table.driving import click_row, shown_outputs


def test_inside_one_unit(app):
    app.click("lessons.continue")
    app.wait_for_rest()
    drawing = resource_path("lessons", "neuron.svg").read_text("utf-8")
    for part in ("dendrite", "synapse", "axon"):
        assert part in app.find("lesson.picture").accessibleName()
        assert f">{part}</text>" in drawing

    click_row(app, 3)
    assert is_done(app)
    next_step(app)
    canvas.type_weights(app, "A", "y", 1, 1, 1.5)
    assert is_done(app)
    assert "1 · 1 + 1 · 1 − 1.5 = 0.5" in equations_in(app, "unit.text")
    assert shown_outputs(app)[3] == "1"

    app.choose("unit.activation", "sign")
    assert shown_outputs(app) == ["−1", "−1", "−1", "1"]
    app.choose("unit.activation", "sigmoid")
    assert app.find("unit.curve").accessibleDescription() == "output 0.6225, slope 0.2350"

    outputs = shown_outputs(app)
    tick_box(app, "unit.thresholds")
    assert "1 · 1 + 1 · 1 + (−1.5) = 0.5" in equations_in(app, "unit.text")
    assert shown_outputs(app) == outputs
