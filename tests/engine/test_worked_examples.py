from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from annstudio.datasets.starter import starter_project
from annstudio.datasets.truth_tables import input_rows
from annstudio.engine.forward import output_values
from annstudio.engine.stepping import next_update
from annstudio.engine.trainer import Trainer, train
from annstudio.model.edits.properties import change_units
from annstudio.model.edits.training import change_settings
from annstudio.model.methods import ALL_ROWS, Loss, Rule
from annstudio.model.network.activations import Activation
from annstudio.model.network.initializers import random_weights
from annstudio.model.run import StopReason
from annstudio.model.settings import Gradient, Precision, StopRule
from tests.engine.random_projects import small_project

PAIRS = input_rows(2)
AND, XOR = [[0], [0], [0], [1]], [[0], [1], [1], [0]]
LINEAR = {"output": Activation.LINEAR, "biases": False}


def perceptron(targets, rate, **settings):
    return small_project(PAIRS, targets, (), 0, Activation.STEP, rule=Rule.PERCEPTRON, rate=rate, **settings)


def mistakes_per_epoch(project, epochs):
    counts = [0] * epochs
    for update in range(4 * epochs):
        trace = next_update(project)
        counts[update // 4] += bool(trace.deltas.any())
        project = trace.after
    return counts


def solving_epochs(project, runs):
    trainer, epochs = Trainer(project), []
    for seed in range(runs):
        trainer.restart(random_weights(project.graph, replace(project.settings, seed=seed)), seed)
        trainer.advance()
        if trainer.stopped is StopReason.SOLVED:
            epochs.append(trainer.position[0])
    return epochs


def test_han_and_kamber():
    weights = [0.2, 0.4, -0.5, -0.3, 0.1, 0.2, -0.3, -0.2, 0, 0, 0, -0.4, 0.2, 0.1]
    trace = next_update(small_project([[1, 0, 1]], [[1]], (2,), weights, rate=0.9))
    assert trace.values[0, -1] == approx(0.473888899, abs=1e-9)
    expected = [-0.260828846, -0.138025068, 0.218052170, 0.192147894, -0.305887877]
    assert trace.after.weights[[6, 7, 13, 0, 3]] == approx(expected, abs=1e-9)


def test_mazur():
    weights = [0.15, 0.2, 0.25, 0.3, 0.4, 0.45, 0.5, 0.55, 0, 0, 0.35, 0.35, 0.6, 0.6]
    project = small_project([[0.05, 0.1]], [[0.01, 0.99]], (2,), weights, epochs=1)
    done = train(change_units(project, range(2, 6), bias_frozen=True))
    assert done.run.curve.train == approx([0.298371109, 0.291027774], abs=1e-9)
    assert done.weights[[0, 4]] == approx([0.149780716, 0.358916480], abs=1e-9)
    assert done.weights[8:].tolist() == weights[8:]


def test_momentum():
    trainer = Trainer(small_project([[1]], [[1]], weights=0, rate=0.1, **LINEAR))
    for expected in (0.1, 0.28, 0.514):
        trainer.advance(updates=1)
        assert trainer.snapshot().weights[0] == approx(expected, abs=1e-15)


def test_homework_worksheet():
    first = next_update(small_project([[1, 0], [0, 1]], [[1], [0]], (1,), 0.1, rate=0.3))
    second = next_update(first.after)
    for trace, expected in (
        (first, [0.54983, 0.53867, 0.11464, 0.00284, 0.10085, 0.10085, 0.10000, 0.13439, 0.11891]),
        (second, [0.55004, 0.54978, -0.13608, -0.00400, 0.10042, 0.10162, 0.09880, 0.12452, 0.11347]),
    ):
        found = [*trace.values[0, 2:], *trace.deltas[0, :1:-1], *trace.after.weights[[5, 0, 1, 6, 2]]]
        assert found == approx(expected, abs=6e-6)
    assert second.rows.tolist() == [1]
    assert second.change == approx(0.9 * first.change - 0.3 * second.gradient)


@pytest.mark.parametrize("rate", [0.1, 0.5])
@pytest.mark.parametrize("precision", Precision)
def test_perceptron_learns_and_through_ties(rate, precision):
    project = perceptron(AND, rate, precision=precision, l2=0.5)
    done = train(project)
    assert mistakes_per_epoch(project, 6) == [2, 3, 3, 2, 1, 0]
    assert (done.run.stopped, done.run.epoch) == (StopReason.SOLVED, 5)
    assert done.weights[[0, 1, 4]] == approx([2 * rate, rate, -3 * rate], abs=1e-14)


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.07])
def test_perceptron_repeats_itself_on_xor(rate):
    done = train(perceptron(XOR, rate))
    assert mistakes_per_epoch(perceptron(XOR, rate), 3) == [3, 3, 4]
    assert (done.run.stopped, done.run.epoch) == (StopReason.CYCLE, 3)


def test_no_cycle_is_claimed_with_shuffling_or_once_all_rows_are_right():
    assert train(perceptron(XOR, 0.5, shuffle=True, epochs=200)).run.stopped is StopReason.LIMIT
    assert train(perceptron(AND, 0.5, stop=StopRule.NONE, epochs=200)).run.stopped is StopReason.LIMIT


def test_a_tie_fires_unless_that_is_switched_off():
    assert [next_update(perceptron(AND, 0.1, fire_at_ties=on)).values[0, 2] for on in (True, False)] == [1, 0]


def bowl(**settings):
    fixed = {"batch": ALL_ROWS, "gradient": Gradient.SUM, "stop": StopRule.ERROR, "goal": 0.0005, **LINEAR}
    return small_project([[1, 0], [0, 3]], [[1], [3]], weights=[-2, -1, 0, 0, 0], **fixed, **settings)


@pytest.mark.parametrize(("rate", "momentum", "epochs"), [(0.01, 0, 419), (0.1, 0, 40), (0.2, 0, 23), (0.01, 0.9, 57)])
def test_descent_into_a_bowl(rate, momentum, epochs):
    run = train(bowl(rate=rate, momentum=momentum)).run
    assert (run.stopped, run.epoch) == (StopReason.SOLVED, epochs)


@pytest.mark.parametrize("precision", Precision)
@pytest.mark.parametrize(
    "project",
    [
        bowl(rate=0.25, momentum=0),
        small_project([[1]], [[1]], weights=0, rate=3, momentum=0, **LINEAR),
        small_project([[100]] * 500, [[3]] * 500, weights=0, **LINEAR),
        small_project([[1e5]], [[1e5]], weights=0, rate=1e308, **LINEAR),
        small_project([[1e200]], [[3]], weights=1e200, **LINEAR),
    ],
)
def test_divergence_stops_with_finite_numbers(project, precision):
    done = train(change_settings(project, precision=precision))
    assert done.run.stopped is StopReason.DIVERGED
    for numbers in (done.weights, done.run.curve.train, done.run.first_memory, done.run.start_error):
        assert numbers is None or np.isfinite(numbers).all()


@pytest.mark.parametrize("precision", Precision)
@pytest.mark.parametrize(("loss", "error"), [(Loss.SQUARED, 0.5), (Loss.CROSS_ENTROPY, 1000)])
def test_sigmoid_of_a_thousand(loss, error, precision):
    project = small_project([[1000], [-1000]], [[0], [1]], (), [1, 0, 0], loss=loss, batch=2, precision=precision)
    trace = next_update(project)
    assert trace.values[:, 1].tolist() == [1, 0] == output_values(project, np.array([[1e3], [-1e3]]))[:, 0].tolist()
    assert trace.after.run.start_error == error


def test_equal_weights_keep_the_hidden_units_identical():
    done = train(small_project(PAIRS, XOR, (2,), 0.1))
    assert done.run.stopped is StopReason.LIMIT
    assert done.weights[[0, 1, 4, 8]].tolist() == done.weights[[2, 3, 5, 9]].tolist()


def test_a_flat_start_is_not_called_solved():
    done = train(small_project(PAIRS, XOR, (4,), init_range=0.1))
    assert done.run.curve.train[50] == approx(0.125, abs=0.005)
    assert done.run.stopped is StopReason.SOLVED
    assert output_values(done, PAIRS) == approx(np.array(XOR), abs=0.1)


def test_the_first_screen_always_learns_xor():
    epochs = solving_epochs(starter_project(), 300)
    assert len(epochs) >= 297
    assert np.median(epochs) == approx(212, rel=0.1)


@pytest.mark.parametrize(("momentum", "share", "median"), [(0, 0.78, 2236), (0.9, 0.83, 241), (0.99, 0.6, 102)])
def test_local_minima_of_xor(momentum, share, median):
    epochs = solving_epochs(small_project(PAIRS, XOR, (2,), momentum=momentum), 300)
    assert len(epochs) / 300 == approx(share, abs=0.08)
    assert np.median(epochs) == approx(median, rel=0.2)


def test_the_ten_five_ten_encoder():
    settings = {"batch": ALL_ROWS, "gradient": Gradient.SUM, "rate": 1.7, "momentum": 0, "tolerance": 0.4}
    epochs = solving_epochs(small_project(np.eye(10), np.eye(10), (5,), init_range=1, **settings), 100)
    assert len(epochs) == 100
    assert np.mean(epochs) == approx(126, rel=0.2)
