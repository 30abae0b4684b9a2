"""XOR on 2-2-1 gets stuck from some starts, and more often with too much momentum."""

import pytest

from annstudio.model.run import StopReason
from tests.ui.canvas.driving import CANVAS, bias, header, type_weights, weight
from tests.ui.experiments.driving import choose_condition, click_run, first_run, run, shown_table, vary


def two_hidden_units(app):
    for _ in range(2):
        app.click(CANVAS, header(app, "h1").minus.center())
    assert len(app.project.graph.hidden) == 2


def test_a_hundred_starts_then_a_failed_run_then_equal_weights(app):
    two_hidden_units(app)
    app.click("tab.experiments")
    app.click("experiment.ask.momentum")
    app.wait_for_rest()
    table, experiment = shown_table(app), app.project.experiments[0]
    assert (table["Momentum"], table["Runs"]) == (("0", "0.9", "0.99"), ("100",) * 3)
    assert max(table["Hit the limit"], key=int) == table["Hit the limit"][2]
    assert app.text("experiment.finding").startswith("Best is momentum 0.9:")

    choose_condition(app, 0)
    failed = first_run(app, StopReason.LIMIT)
    click_run(app, failed)
    project = app.project
    assert app.is_showing(CANVAS)
    assert (project.settings.momentum, project.settings.seed) == (0.0, failed)
    assert (project.run.stopped, project.run.epoch) == (StopReason.LIMIT, 10_000)
    assert project.run.curve.train[-1] == pytest.approx(experiment.errors[0, failed, 0], rel=1e-12)
    assert not app.studio.evaluation.right.all()

    app.menu("Edit", "Undo")
    assert (app.project.settings.momentum, app.project.experiments) == (0.9, (experiment,))
    type_weights(app, "A", "h1", *[0.1] * 9)
    app.train()
    assert app.project.run.stopped is StopReason.LIMIT
    assert [weight(app, name, "h1") for name in "AB"] == [weight(app, name, "h2") for name in "AB"]
    assert bias(app, "h1") == bias(app, "h2") != 0.1


def test_the_figures_over_a_thousand_starts(app):
    two_hidden_units(app)
    app.click("tab.experiments")
    vary(app, "Momentum")
    app.enter("experiment.runs", "1,000")
    summaries = run(app)
    assert [summary.share for summary in summaries] == pytest.approx([0.78, 0.83, 0.60], abs=0.08)
    assert [summary.median_epochs for summary in summaries] == pytest.approx([2236, 241, 102], rel=0.2)
    vary(app, "Hidden units", "3")
    assert run(app)[0].share == pytest.approx(0.99, abs=0.02)
