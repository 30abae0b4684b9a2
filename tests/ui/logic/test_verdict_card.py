from functools import partial

import numpy as np

from annstudio.datasets.presets import half_adder
from annstudio.model.data.table import Column, Role, table_of
from annstudio.model.edits.columns import derived_inputs, toggle_input, use_table
from annstudio.model.edits.rows import set_cells
from tests.ui.logic.driving import open_page, type_formula


def change(app, edit):
    assert app.studio.edit("Change", edit)
    app.wait_for_rest()


def load(app, inputs, target):
    columns = [Column(f"x{n}", np.array(values, float)) for n, values in enumerate(inputs, 1)]
    change(app, partial(use_table, table=table_of(*columns, Column("y", np.array(target, float), Role.TARGET))))


def test_an_open_proof_follows_a_dont_care(app):
    app.wait_for_rest()
    app.click("verdict.why")
    change(app, lambda project: set_cells(project, 3, {"y": ""}))
    assert app.text("proof.rule") == "A + B ≥ 0.5"
    assert not app.studio.view.marked_rows
    app.click("verdict.apply")
    app.wait_for_rest()
    assert not app.project.graph.hidden and app.studio.evaluation.right.all()


def test_a_product_input_makes_xor_separable(app):
    (product,) = (feature for feature in derived_inputs(app.project, ["A", "B"]) if feature.times)
    change(app, lambda project: toggle_input(project, product))
    assert "one unit is enough" in app.text("verdict.text")
    open_page(app)
    app.click("gallery.IMPLIES")
    app.wait_for_rest()
    assert app.project.table.name == "IMPLIES" and app.studio.evaluation.right.all()


def test_numbers_get_a_weighted_proof_that_closes_with_the_page(app):
    load(app, [[0.1, 5, 0.2, 0.3], [0.3, 0, 0.5, 0.7]], [1, np.nan, 0, 1])
    app.click("verdict.why")
    assert app.studio.view.marked_rows == {0, 2, 3}
    assert app.text("proof.total.1").replace("\xa0", " ") == "0.4 w₁ + w₂ + 2 b < 0"
    open_page(app)
    assert not app.is_showing("proof") and not app.studio.view.marked_rows


def test_other_kinds_of_table(app):
    change(app, partial(use_table, table=half_adder()))
    assert "'sum'" in app.text("verdict.text")
    load(app, [[1, 2, 1]], [0, 1, 1])
    assert "Rows 1 and 3" in app.text("verdict.text")
    load(app, [[1, 2, 3]], [0.5, 1, 7])
    assert not app.is_showing("verdict.text")
    load(app, np.eye(22), [0, 1] * 11)
    app.click("verdict.check")
    app.wait_for_rest()
    assert "one unit is enough" in app.text("verdict.text")


def test_a_large_tree_is_given_as_a_bound(app):
    type_formula(app, " & ".join("ABCDEFGHIJKLMN"))
    open_page(app)
    assert (app.text("logic.weights"), app.text("logic.leaves")) == ("15 weights", "At most 15 leaves")
    assert "upper bound" in app.text("logic.exact")
