import pytest
from PySide6.QtCore import Qt

from annstudio.datasets.truth_tables import input_rows
from annstudio.engine.forward import output_values
from tests.ui.canvas import driving as canvas
from tests.ui.lessons.driving import go_to_step, open_lesson
from tests.ui.plots.driving import equation, shift_line, tally
from tests.ui.table.driving import choose_data, shown_marks, shown_outputs


def one_threshold_unit(app, gate):
    choose_data(app, gate)
    app.menu("Network", "Single unit")
    canvas.set_activation(app, "y", "step")
    app.press(Qt.Key.Key_T, canvas.CTRL)


def test_gates_by_hand(app):
    one_threshold_unit(app, "AND")
    canvas.type_weights(app, "A", "y", 1, 1, 1.5)
    assert (tally(app), equation(app)) == ("4 of 4 correct", "B = −A + 1.5")
    assert shown_outputs(app) == ["0", "0", "0", "1"]

    choose_data(app, "OR")
    canvas.type_weights(app, "A", "y", 1, 1, 0.5)
    assert tally(app) == "4 of 4 correct"

    choose_data(app, "IMPLIES")
    canvas.type_weights(app, "A", "y", 1, -1, 0.5)
    assert (tally(app), shown_marks(app)) == ("0 of 4 correct", [False] * 4)
    canvas.type_weights(app, "A", "y", -1, 1, -0.5)
    assert tally(app) == "4 of 4 correct"

    choose_data(app, "EQUIVALENT")
    for attempt in ((1, 1, 1.5), (-1, -1, -0.5), (-1, 1, -0.5), (1, -1, -0.5)):
        canvas.type_weights(app, "A", "y", *attempt)
        assert tally(app) == "3 of 4 correct"


def test_revealing_the_answer(app):
    open_lesson(app, "gates")
    go_to_step(app, 3)
    assert (app.project.table.name, tally(app)) == ("IMPLIES", "0 of 4 correct")
    app.click("lesson.answer")
    assert "weights −1 and 1, with t = −0.5" in app.text("lesson.text")
    assert tally(app) == "0 of 4 correct"
    app.click("lesson.apply")
    app.wait_for_rest()
    assert (canvas.weight(app, "A", "y"), canvas.weight(app, "B", "y"), canvas.bias(app, "y")) == (-1, 1, 0.5)
    assert tally(app) == "4 of 4 correct"


def test_dragging_the_line_turns_or_into_and(app):
    one_threshold_unit(app, "AND")
    canvas.type_weights(app, "A", "y", 1, 1, 0.5)
    assert tally(app) == "2 of 4 correct"
    shift_line(app, "y", (0.75, 0.75))
    assert tally(app) == "4 of 4 correct"
    assert canvas.bias(app, "y") / canvas.weight(app, "A", "y") == pytest.approx(-1.5, abs=0.03)


def test_a_sigmoid_unit_for_three_of_seven_inputs(app):
    app.menu("Network", "Single unit")
    for _ in range(5):
        app.click(canvas.CANVAS, canvas.header(app, "A").plus.center())
    canvas.type_weights(app, "A", "y", 10, 10, 0, 0, 0, 0, -10, -15)
    rows = input_rows(7)
    outputs = output_values(app.project, rows)[:, 0]
    is_true = (rows[:, 0] == 1) & (rows[:, 1] == 1) & (rows[:, 6] == 0)
    assert app.project.table.row_count == 128
    assert set(outputs[is_true].round(4)) == {0.9933}
    assert outputs[~is_true].max().round(4) == 0.0067
