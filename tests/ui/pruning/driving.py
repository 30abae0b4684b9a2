"""Work the Prune tab."""


def prune_many(app, method):
    """Gives the stages on the plot."""
    app.click("tab.prune")
    app.choose("prune.method", method)
    app.wait_for_rest()
    app.click("prune.many")
    app.wait_for_rest()
    return app.find("prune").stages


def choose_stage(app, stage):
    chart = app.find("prune.chart")
    app.click(chart, chart.point(stage.weights, chart.frame.y.value(0.5)))
    app.wait_for_rest()
