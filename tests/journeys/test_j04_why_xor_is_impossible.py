from annstudio.analysis.logic.separability import Witness
from annstudio.ui.logic.gallery import Tile
from tests.ui.logic.driving import open_page, targets
from tests.ui.plots.driving import tally


def test_why_xor_is_impossible(app):
    open_page(app)
    tiles = app.window.findChildren(Tile)
    assert len({tuple(tile.truths) for tile in tiles}) == 16
    assert {tile.name for tile in tiles if isinstance(tile.proof, Witness)} == {"XOR", "EQUIVALENT"}
    assert [app.text(f"census.{n}") for n in (1, 2, 3, 4)] == ["4 of 4", "14 of 16", "104 of 256", "1,882 of 65,536"]

    app.click("gallery.XOR")
    app.wait_for_rest()
    assert targets(app) == "0110"
    assert app.text("verdict.text").startswith("No single line")

    app.click("verdict.why")
    shown = [(app.text(f"proof.row.{n}"), app.text(f"proof.demand.{n}")) for n in range(4)]
    assert shown == [("Row 1", "b < 0"), ("Row 2", "w₂ + b ≥ 0"), ("Row 3", "w₁ + b ≥ 0"), ("Row 4", "w₁ + w₂ + b < 0")]
    assert [app.text(f"proof.total.{n}") for n in (0, 1)] == ["w₁ + w₂ + 2\xa0b ≥ 0", "w₁ + w₂ + 2\xa0b < 0"]
    assert app.studio.view.marked_rows == {0, 1, 2, 3}

    app.click("proof.row.2")
    assert app.studio.view.selection.row == 2
    app.click("proof.close")
    assert not app.studio.view.marked_rows


def test_a_separable_function_opens_with_its_line(app):
    open_page(app)
    app.click("gallery.IMPLIES")
    app.wait_for_rest()
    assert (targets(app), tally(app)) == ("1101", "4 of 4 correct")
    assert app.project.weights.tolist() == [-10, 10, 0, 0, 5]
