"""Whatever is in `Activation` is checked here, so a new one needs no test of its own to be held to this."""

import json
import runpy
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from annstudio.engine.forward import sums_and_values
from annstudio.engine.metrics import evaluate
from annstudio.engine.objective import Objective
from annstudio.engine.stepping import next_update
from annstudio.files.opening import load_model
from annstudio.model.data.table import Column, ColumnKind, Role, table_of
from annstudio.model.methods import Rule
from annstudio.model.network.activations import Activation
from annstudio.model.network.build import Architecture, new_project
from annstudio.model.settings import Precision, Settings
from tests.files.networks import assert_agrees, raw_rows
from tests.files.test_exports import c_results, exported, needs_gcc, onnx_results

pytestmark = pytest.mark.parametrize("activation", Activation)
ROWS, NUDGE = 21, 1e-6


def project_with(activation, *, hidden=True, **settings):
    rng = np.random.default_rng(3)
    classes = Column("kind", np.arange(ROWS) % 3.0, Role.TARGET, ColumnKind.CATEGORY, ("a", "b", "c"))
    table = table_of(Column("x", rng.normal(0, 2, ROWS)), Column("y", rng.normal(0, 2, ROWS)), classes)
    inner = Activation.TANH if activation is Activation.SOFTMAX else activation
    architecture = Architecture((5,) if hidden else (), inner, activation)
    return new_project(table, architecture, Settings(init_range=1.0, shuffle=False, **settings))


def inputs_of(project):
    return np.column_stack([column.values for column in project.table.inputs])


@pytest.mark.parametrize("batch", [1, ROWS])
@pytest.mark.parametrize("precision", Precision)
def test_the_kernel_agrees_with_numpy(activation, batch, precision):
    rule = Rule.PERCEPTRON if activation.is_hard else Rule.BACKPROP
    project = project_with(activation, hidden=not activation.is_hard, rule=rule, batch=batch, precision=precision)
    nets, values = sums_and_values(project, inputs_of(project))
    assert nets.min() < -1 and nets.max() > 1
    assert_allclose(next_update(project).values, values[:batch], atol=1e-12 if precision is Precision.DOUBLE else 1e-5)
    low, high = activation.record.bounds
    assert low <= values[:, -3:].min() and values[:, -3:].max() <= high


def test_the_slopes_agree_with_finite_differences(activation):
    nets = np.array([[-2.0, -0.3, 0.4, 1.7], [0.5, 0.5, 0.5, 0.5]])
    nudge = np.array([[NUDGE], [0.0]])
    measured = (activation.apply(nets + nudge) - activation.apply(nets - nudge))[0] / (2 * NUDGE)
    assert_allclose([activation.record.slope(value) for value in activation.apply(nets)[0]], measured, atol=1e-8)

    project = project_with(activation)

    def loss(weights):
        return evaluate(replace(project, weights=weights)).losses.mean()

    nudges = NUDGE * np.eye(project.graph.size)
    measured = [(loss(project.weights + nudge) - loss(project.weights - nudge)) / (2 * NUDGE) for nudge in nudges]
    assert_allclose(Objective(project).gradient(project.weights), measured, atol=1e-6)


def test_the_python_export_agrees(activation, tmp_path):
    project = project_with(activation)
    answers, outputs = runpy.run_path(str(exported(project, tmp_path / "n.py")))["predict"](raw_rows(project.table))
    assert_agrees(project, list(zip(zip(*answers.values(), strict=True), outputs, strict=True)))


@needs_gcc
def test_the_c_export_agrees(activation, tmp_path):
    assert_agrees(project := project_with(activation), c_results(project, tmp_path))


def test_the_onnx_export_agrees(activation, tmp_path):
    assert_agrees(project := project_with(activation), onnx_results(project, tmp_path))


def test_the_weights_file_agrees_and_is_version_1_if_that_had_the_activation(activation, tmp_path):
    project = project_with(activation)
    path = exported(project, tmp_path / "w.json")
    inputs = inputs_of(project)
    assert_allclose(sums_and_values(load_model(path), inputs)[1], sums_and_values(project, inputs)[1], atol=1e-14)
    is_old = activation in ("step", "sign", "sigmoid", "tanh", "relu", "linear", "softmax")
    assert json.loads(path.read_text("utf-8"))["version"] == (1 if is_old else 2)
