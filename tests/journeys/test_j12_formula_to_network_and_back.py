import numpy as np

from tests.ui.canvas.driving import bias, click_unit, weight
from tests.ui.logic.driving import build, hidden_names, type_formula
from tests.ui.plots.driving import tally


def formula_of(app, name):
    click_unit(app, name)
    app.wait_for_rest()
    return app.text("unit.formula").removeprefix("Computes ")


def test_formula_to_network_and_back(app):
    app.menu("Data", "Type a formula")
    app.type("(A | B) & (!A | C) & (!B | !C)")
    build(app)

    clauses = hidden_names(app)
    assert (len(app.project.graph.inputs), clauses) == (3, ["A ∨ B", "¬A ∨ C", "¬B ∨ ¬C"])
    links = zip("ABACBC", np.repeat(clauses, 2), strict=True)
    assert [weight(app, *link) for link in links] == [10, 10, -10, 10, -10, -10]
    assert [bias(app, name) for name in (*clauses, "y")] == [-5, 5, 15, -25]
    assert [weight(app, name, "y") for name in clauses] == [10, 10, 10]
    assert tally(app) == "8 of 8 correct"
    assert np.flatnonzero(app.studio.evaluation.answers).tolist() == [0b010, 0b101]

    assert formula_of(app, "¬A ∨ C") == "¬A ∨ C"


def test_a_trained_unit_shows_its_formula(app):
    app.train()
    assert formula_of(app, "y") == "A ⊕ B"


def test_a_typo_is_marked_at_its_position(app):
    table = app.project.table
    type_formula(app, "(A | B) adn C")
    field = app.find("formula.text")
    assert field.text()[field.fault.start : field.fault.end] == "adn"
    assert field.cursorPosition() == 8
    assert app.text("formula.reading").startswith("Position 9")
    assert app.project.table is table
