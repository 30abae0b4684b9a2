"""Gestures for the logic bench."""

from annstudio.ui.actions.registry import Actions


def type_formula(app, text):
    app.enter("formula.text", text)
    app.wait_for_rest()


def build(app, choice=None):
    """`choice` starts an entry of the menu beside the button, such as `Step: gate`."""
    if choice is None:
        app.click("logic.build")
    else:
        app.click("logic.choices")
        app.pick(app.studio.shared(Actions).qt["logic.build_as"].menu(), choice)
    app.wait_for_rest()


def open_page(app):
    app.click("tab.logic")
    app.wait_for_rest()


def targets(app):
    return "".join(app.project.table.targets[0].text(row) or "-" for row in range(app.project.table.row_count))


def hidden_names(app):
    return [app.project.graph.units[unit].id for unit in app.project.graph.hidden]
