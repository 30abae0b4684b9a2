from PySide6.QtCore import Qt

from annstudio.model.methods import Rule
from annstudio.model.network.activations import Activation
from tests.ui.logic.driving import build, hidden_names, targets, type_formula


def test_a_formula_gives_its_table_and_keeps_the_network(app):
    weights = app.project.weights.tolist()
    type_formula(app, "A'B + AB")
    assert (targets(app), app.text("formula.reading")) == ("0101", "(¬A ∧ B) ∨ (A ∧ B)")
    assert app.project.weights.tolist() == weights
    app.menu("Edit", "Undo")
    assert (targets(app), app.text("formula.text")) == ("0110", "A xor B")
    assert not app.is_showing("formula.reading")


def test_a_constant_keeps_the_inputs(app):
    type_formula(app, "1")
    assert targets(app) == "1111"
    assert "same target" in app.text("verdict.text")


def test_a_refused_formula_stays_and_is_not_built(app):
    graph = app.project.graph
    type_formula(app, "A and (B or")
    build(app)
    assert app.project.graph is graph and "never closed" in app.text("notice.text")
    assert app.text("formula.text") == "A and (B or"
    app.press(Qt.Key.Key_Escape)
    assert app.text("formula.text") == "A xor B"


def test_a_long_paste_is_not_cut_short(app):
    type_formula(app, "!B & ")
    app.find("formula.text").end(False)
    app.find("formula.text").insert("(A | A) & " * 3500 + "C")
    app.press(Qt.Key.Key_Return)
    app.wait_for_rest()
    assert targets(app) == "00000100"


def test_the_form_and_unit_type_can_be_chosen(app):
    build(app, "Step: a hidden unit per term")
    assert hidden_names(app) == ["A ∧ ¬B", "¬A ∧ B"]
    assert app.project.output_activations == [Activation.STEP]
    build(app, "Sigmoid: one unit")
    assert "One unit cannot" in app.text("notice.text")


def test_a_normal_form_past_the_limit_offers_gates(app):
    type_formula(app, " ^ ".join("ABCDEFGHIJKLMN"))
    build(app)
    assert "4,096" in app.text("notice.text")
    app.click("offer.0")
    app.wait_for_rest()
    assert len(hidden_names(app)) == 38


def test_one_step_unit_is_left_ready_for_the_perceptron_rule(app):
    type_formula(app, "A nand B")
    build(app, "Step: one unit")
    assert app.project.weights.tolist() == [-1, -1, 0, 0, 1.5]
    assert app.project.settings.rule is Rule.PERCEPTRON
