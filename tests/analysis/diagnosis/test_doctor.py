from dataclasses import replace

import numpy as np
import pytest

from annstudio.analysis.diagnosis.doctor import UNFINISHED, examine
from annstudio.analysis.diagnosis.finding import Cause
from annstudio.datasets import presets
from annstudio.datasets.generators import generate, usual_recipe
from annstudio.datasets.samples import load_sample
from annstudio.defaults.configure import propose
from annstudio.defaults.dataset_defaults import suited_project
from annstudio.document.document import Document
from annstudio.document.pace import Pace
from annstudio.engine.metrics import evaluate
from annstudio.engine.trainer import train
from annstudio.model.data.table import Column, Recipe, Role, Split, table_of
from annstudio.model.edits.rows import add_rows
from annstudio.model.edits.training import after_edit, change_settings
from annstudio.model.methods import ALL_ROWS, Optimizer, Rule
from annstudio.model.network.activations import Activation
from annstudio.model.network.build import Architecture, new_project
from annstudio.model.run import StopReason
from annstudio.model.settings import Gradient, Settings, StopRule

XOR, AND = map(presets.two_input_function, ("XOR", "AND"))
TANH, RELU, LINEAR, STEP = Activation.TANH, Activation.RELU, Activation.LINEAR, Activation.STEP
POINTS = {"rate": 0.1, "batch": 10, "init_range": None, "epochs": 500, "shuffle": True}


def project(table, *shape, weights=None, biases=True, **settings):
    made = new_project(table, Architecture(*shape, biases=biases), Settings(**{"shuffle": False} | settings))
    return made if weights is None else replace(made, weights=made.graph.present * weights)


def numbers(y, **inputs):
    columns = [Column(name, np.array(values, float)) for name, values in inputs.items()]
    return table_of(*columns, Column("y", np.array(y, float), Role.TARGET))


def points(key, **changes):
    return generate(replace(usual_recipe(key), **changes))


def bowl(rate):
    table = numbers([1, 3], a=[1, 0], b=[0, 3])
    return project(table, biases=False, rate=rate, momentum=0, batch=ALL_ROWS, gradient=Gradient.SUM)


def stretched(table, factor, shift=0):
    wide = (replace(c, values=c.values * factor + shift) if c.role is Role.INPUT else c for c in table.columns)
    return replace(table, columns=tuple(wide), recipe=None)


def stuck_xor():
    starts = (project(XOR, (2,), seed=seed) for seed in range(50))
    return next(start for start in starts if train(start).run.stopped is StopReason.LIMIT)


def dead_relus():
    made = project(points("circle"), (6,), RELU, **POINTS)
    weights = made.weights.copy()
    weights[[made.graph.bias_index(unit) for unit in made.graph.hidden]] = -9
    return replace(made, weights=weights)


LINE = np.linspace(0, 1, 12)
PERCEPTRON = {"rule": Rule.PERCEPTRON, "rate": 0.1, "epochs": 100}
ILLS = {
    "bowl at 0.25": (Cause.DIVERGENCE, lambda: bowl(0.25)),
    "bowl at 1000": (Cause.DIVERGENCE, lambda: bowl(1000)),
    "sine at 3": (Cause.DIVERGENCE, lambda: project(points("sine"), (8,), TANH, rate=3)),
    "bowl on the edge": (Cause.OSCILLATION, lambda: bowl(2 / 9)),
    "a line by Adam at 3": (
        Cause.OSCILLATION,
        lambda: project(numbers(3 * LINE**1.5, x=LINE), optimizer=Optimizer.ADAM, rate=3, shuffle=True, epochs=2000),
    ),
    "XOR at 0.0005": (Cause.SMALL_RATE, lambda: project(XOR, (4,), rate=0.0005)),
    "circle at 1e-5": (Cause.SMALL_RATE, lambda: project(points("circle"), (6,), TANH, **POINTS | {"rate": 1e-5})),
    "tiny weights": (Cause.FLAT_START, lambda: project(XOR, (4,), init_range=0.001, momentum=0, batch=ALL_ROWS)),
    "equal weights": (Cause.IDENTICAL_UNITS, lambda: project(XOR, (2,), weights=0.1)),
    "no start range": (Cause.IDENTICAL_UNITS, lambda: project(XOR, (3,), init_range=0)),
    "huge weights": (Cause.SATURATED_UNITS, lambda: project(XOR, (4,), init_range=50)),
    "dead ReLUs": (Cause.SATURATED_UNITS, dead_relus),
    "XOR on 2-2-1": (Cause.LOCAL_MINIMUM, stuck_xor),
    "XOR perceptron": (Cause.TOO_SIMPLE, lambda: project(XOR, (), TANH, STEP, **PERCEPTRON)),
    "AND without a bias": (Cause.TOO_SIMPLE, lambda: project(AND, (), TANH, STEP, biases=False, **PERCEPTRON)),
    "XOR on one sigmoid": (Cause.TOO_SIMPLE, lambda: project(XOR)),
    "XOR on 2-1-1": (Cause.TOO_SIMPLE, lambda: project(XOR, (1,))),
    "circle on linear units": (Cause.TOO_SIMPLE, lambda: project(points("circle"), (4,), LINEAR, **POINTS)),
    "circle on one unit": (Cause.TOO_SIMPLE, lambda: project(points("circle"), (1,), TANH, **POINTS)),
    "sine on one unit": (Cause.TOO_SIMPLE, lambda: project(points("sine"), (1,), TANH, rate=0.03, batch=10)),
    "sigmoid for 2 to 7": (
        Cause.TARGETS_OUT_OF_RANGE,
        lambda: project(numbers(2 + 5 * LINE, x=LINE), (3,), TANH, Activation.SIGMOID),
    ),
    "a row twice": (Cause.CONTRADICTORY_ROWS, lambda: add_rows(project(XOR, (4,)), {"A": 1, "B": 1, "y": 1})),
    "circle in thousands": (
        Cause.UNSCALED_INPUTS,
        lambda: project(stretched(points("circle"), 500, 4000), (6,), TANH, **POINTS),
    ),
    "line in thousands": (Cause.UNSCALED_INPUTS, lambda: project(numbers(3 * LINE, x=5000 * LINE), rate=0.02)),
}


def mended(ill, diagnosis):
    return after_edit(ill, diagnosis.remedy.apply(ill))


@pytest.mark.parametrize("name", ILLS)
def test_the_cause_is_named_and_its_remedy_works(name):
    cause, make = ILLS[name]
    ill = train(make())
    diagnosis = examine(ill).diagnosis
    assert diagnosis is not None
    assert diagnosis.cause is cause, diagnosis.sentence
    document = Document(mended(ill, diagnosis))
    document.pace = Pace.FULL
    document.play()
    document.wait()
    well = document.project
    evaluation = evaluate(well)
    if well.encoding.classifies:
        assert evaluation.score(Split.TRAIN).accuracy >= 0.97 > evaluate(ill).score(Split.TRAIN).accuracy
    else:
        assert np.mean((evaluation.answers - evaluation.truth) ** 2) < 0.1 * evaluation.truth.var()
    assert examine(well).diagnosis is None


def test_overfitting_goes_back_to_the_best_epoch():
    table = generate(Recipe("moons", 100, 0.6), 0.5)
    ill = train(project(table, (16, 16), TANH, **POINTS | {"epochs": 3000}))
    diagnosis = examine(ill).diagnosis
    assert diagnosis.cause is Cause.OVERFITTING
    well = mended(ill, diagnosis)
    assert evaluate(well).score(Split.VALIDATION).error < 0.7 * evaluate(ill).score(Split.VALIDATION).error
    assert well.settings.stop is StopRule.EARLY
    assert examine(well).diagnosis is None


def test_it_points_at_the_units_and_rows():
    def found(name):
        return examine(train(ILLS[name][1]()), certain_only=True).diagnosis

    assert found("equal weights").units == (2, 3)
    assert found("a row twice").rows == (3, 4)
    assert found("a row twice").sentence.startswith("Rows 4 and 5 have the same inputs")
    assert sorted(found("XOR perceptron").rows) == [0, 1, 2, 3]
    assert "one is 7, and its sigmoid output cannot go above 1" in found("sigmoid for 2 to 7").sentence
    assert found("XOR on 2-2-1") is None


@pytest.mark.parametrize("seed", range(5))
def test_a_flat_start_is_not_called_converged(seed):
    paused = train(project(XOR, (4,), init_range=0.1, epochs=100, seed=seed))
    assert paused.run.stopped is StopReason.LIMIT
    assert paused.run.curve.train[-1] > 0.12
    assert examine(paused).sentence == UNFINISHED


def healthy_projects():
    random = np.random.default_rng(0)
    for seed in range(4):
        tables = [XOR, AND, presets.majority(5), presets.parity(3), presets.symmetry(), presets.half_adder()]
        tables += [presets.encoder(), presets.ten_rows(), points("sine", noise=0.1 * seed, seed=seed)]
        for key in ("blobs", "circle", "quadrants", "moons"):
            tables += [points(key, noise=noise, seed=seed) for noise in (0.1, 0.3)]
        yield from (suited_project(table, seed) for table in (*tables, points("spirals", seed=seed)))
        yield from (propose(load_sample(key), seed) for key in ("iris", "wine"))
        x, z, noise = random.normal(size=(3, 300))
        yield propose(numbers(50 + 10 * x * z + 3 * noise, x=100 * x, z=z), seed)
        yield propose(numbers(x + 2 * noise, x=x, z=z), seed)
        yield propose(numbers(x[:15] + 0.4 * noise[:15], x=x[:15]), seed)
        yield project(numbers(x[:20] + 0.5 * noise[:20], x=x[:20]), rate=0.002, seed=seed, epochs=300)
        yield project(presets.majority(), (), TANH, STEP, seed=seed, **PERCEPTRON)
    yield change_settings(propose(load_sample("digits")), epochs=20)


def test_healthy_runs_raise_at_most_two_alarms_in_a_hundred():
    verdicts = [(start.table.name, examine(train(start))) for start in healthy_projects()]
    alarms = [(name, verdict.sentence) for name, verdict in verdicts if verdict.diagnosis]
    print(len(verdicts), alarms)
    assert len(verdicts) >= 100
    assert len(alarms) <= 2, alarms
