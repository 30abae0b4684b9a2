"""Work the Experiments page."""

import numpy as np

from annstudio.analysis.experiments.summary import summarise
from annstudio.model.experiment import OUTCOMES


def vary(app, setting, values=None, which="first"):
    app.choose(f"experiment.{which}", setting)
    if values is not None:
        app.enter(f"experiment.{which}.values", values)


def run(app):
    """Press Run, wait, and give each condition's summary."""
    before = app.project.experiments
    app.click("experiment.run")
    app.wait_for_rest()
    assert len(app.project.experiments) == len(before) + 1, [notice.text for notice in app.studio.notices]
    return summarise(app.project.experiments[-1])


def shown_table(app):
    """By heading: the column's texts."""
    texts = app.find("experiment.table").texts
    return dict(zip(texts.heading, zip(*texts.lines, strict=True), strict=True))


def choose_condition(app, number):
    table = app.find("experiment.table")
    app.click(table, table.visualRect(table.texts.index(number, 0)).center())


def first_run(app, outcome):
    """Of the chosen condition of the latest experiment."""
    outcomes = app.project.experiments[-1].outcomes[app.find("experiment.table").condition]
    return int(np.flatnonzero(outcomes == OUTCOMES.index(outcome))[0])


def click_run(app, number):
    grid = app.find("experiment.grid")
    app.click(grid, grid.centre_of(number))
    app.wait_for_rest()


def export(app, path, *entries):
    button = app.find("experiment.export")
    button.menu().popup(button.mapToGlobal(button.rect().bottomLeft()))
    app.will_choose_file(path)
    app.pick(button.menu(), *entries)
    app.wait_for_rest()
