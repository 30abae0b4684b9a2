from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from annstudio.engine.forward import output_values, sums_and_values
from annstudio.engine.metrics import evaluate
from annstudio.engine.objective import Objective
from annstudio.engine.stepping import SHOWN_ROWS, next_update
from annstudio.engine.trainer import train
from annstudio.model.data.encode import encode_inputs
from annstudio.model.data.table import Column, ColumnKind, Role, Split
from annstudio.model.edits.properties import set_activation
from annstudio.model.edits.training import change_settings
from annstudio.model.methods import ALL_ROWS, Loss, Optimizer
from annstudio.model.network.activations import Activation
from annstudio.model.network.build import Architecture, new_project
from annstudio.model.settings import Gradient, Precision, Settings, StopRule
from tests.engine.random_projects import numeric_table, random_project, small_project
from tests.engine.scalar_reference import reference_weights

LOSSES = list(Loss)


def slopes_of(function, project, step=1e-6):
    nudges = step * np.eye(project.graph.size)
    ends = [[function(replace(project, weights=project.weights + way * n)) for n in nudges] for way in (1, -1)]
    return np.subtract(*ends) / (2 * step)


def training_error(project):
    return evaluate(project).score(Split.TRAIN).error


@pytest.mark.parametrize("seed", range(16))
def test_gradient_matches_finite_differences(seed):
    project = random_project(seed, loss=LOSSES[seed % 2], rows=[5, 150][seed % 3 == 0], batch=ALL_ROWS)
    expected = slopes_of(training_error, project)
    assert_allclose(Objective(project).gradient(project.weights), expected, atol=1e-8)
    assert_allclose(next_update(project).change, -0.05 * expected * project.graph.trainable, atol=1e-9)


@pytest.mark.parametrize("seed", range(6))
def test_jacobian_matches_finite_differences(seed):
    project = random_project(seed, loss=LOSSES[seed % 2], rows=[1, 4, 70][seed % 3])
    rows = np.arange(project.table.row_count)[::-1]
    inputs = encode_inputs(project.encoding, project.table, rows)
    expected = slopes_of(lambda nudged: output_values(nudged, inputs), project)
    assert_allclose(Objective(project, rows).jacobian(project.weights), expected.transpose(1, 2, 0), atol=1e-8)


@pytest.mark.parametrize("seed", range(4))
def test_errors_at_many_weight_vectors(seed):
    project = random_project(seed, loss=LOSSES[seed % 2], rows=90, validation=0.2)
    vectors = np.random.default_rng(seed).normal(size=(5, project.graph.size))
    assert_allclose(
        Objective(project).losses(vectors), [training_error(replace(project, weights=w)) for w in vectors], 1e-12
    )
    assert np.isfinite(Objective(project).losses(vectors * 1e300)).all()


@pytest.mark.parametrize("seed", range(72))
def test_training_matches_the_scalar_reference(seed):
    rng = np.random.default_rng(seed)
    project = random_project(
        seed,
        optimizer=list(Optimizer)[seed % 3],
        batch=[1, 2, 5, ALL_ROWS][seed % 4],
        loss=LOSSES[rng.integers(2)],
        gradient=list(Gradient)[rng.integers(2)],
        l1=0.01 * rng.integers(2),
        l2=0.03 * rng.integers(2),
        flaws=seed % 5 > 0,
        shuffle=False,
        epochs=4,
        stop=StopRule.NONE,
    )
    assert_allclose(train(project).weights, reference_weights(project, 4), atol=1e-9)


@pytest.mark.parametrize("precision", Precision)
@pytest.mark.parametrize("batch", [1, 3, 8, 9, 17, 33, 64, 65, 150, 1000])
@pytest.mark.parametrize("sizes", [(3, 5, 1), (37, 70, 19, 11), (130, 16, 33), (16, 8, 150, 2), (2, 41, 1, 20)])
def test_layers_of_any_width_match_numpy(sizes, batch, precision):
    rng = np.random.default_rng(batch)
    inputs = rng.normal(size=(151, sizes[0])) * (rng.random((151, sizes[0])) < 0.7)
    targets = rng.random((151, sizes[-1]))
    project = small_project(inputs, targets, sizes[1:-1], batch=batch, rate=0.1, epochs=1, precision=precision)
    graph, first = project.graph, np.cumsum([0, *sizes])

    def layers_of(weights):
        ends = [(graph.depth[graph.target] == n + 1, slice(first[n + 1], first[n + 2])) for n in range(len(sizes) - 1)]
        links, biases = weights[: graph.link_count], weights[graph.link_count :]
        return [np.column_stack([links[into].reshape(len(biases[span]), -1), biases[span]]) for into, span in ends]

    layers = layers_of(project.weights)
    changes = [0 * layer for layer in layers]
    for start in range(0, 151, batch):
        values, fed = inputs[start : start + batch], []
        for layer in layers:
            fed.append(np.column_stack([values, np.ones(len(values))]))
            values = 1 / (1 + np.exp(-fed[-1] @ layer.T))
        delta = (targets[start : start + batch] - values) * values * (1 - values)
        for layer, change, source in reversed(list(zip(layers, changes, fed, strict=True))):
            change[:] = 0.9 * change + 0.1 * delta.T @ source / len(source)
            delta = (delta @ layer * source * (1 - source))[:, :-1]
            layer += change
    done, tolerance = train(project), 1e-11 if precision is Precision.DOUBLE else 1e-4
    for found, expected in zip(layers_of(done.weights), layers, strict=True):
        assert_allclose(found, expected, atol=tolerance)
    assert done.run.curve.train[-1] == pytest.approx(training_error(done), rel=tolerance)


@pytest.mark.parametrize("seed", range(12))
def test_kernels_agree_with_the_numpy_forward_pass_and_metrics(seed):
    sizes = {"rows": 400, "hidden": [3, 40, 200][seed % 3], "inputs": [2, 21][seed % 2], "validation": 0.1}
    project = random_project(seed, **sizes, loss=LOSSES[seed // 6], batch=[1, 7, 64, 300][seed % 4], epochs=2)
    trace = next_update(project)
    assert len(trace.rows) == min(trace.batch_size, SHOWN_ROWS)
    nets, values = sums_and_values(project, encode_inputs(project.encoding, project.table, trace.rows))
    assert_allclose(trace.nets, nets, atol=1e-13)
    assert_allclose(trace.values, values, atol=1e-13)
    if trace.batch_size <= SHOWN_ROWS:
        assert_allclose(trace.gradient, Objective(project, trace.rows).gradient(project.weights), atol=1e-13)
        assert not trace.deltas[:, : len(project.graph.inputs)].any()
    done = train(project)
    expected = [evaluate(done).score(part).error for part in (Split.TRAIN, Split.VALIDATION)]
    assert_allclose([done.run.curve.train[-1], done.run.curve.validation[-1]], expected, rtol=1e-12)


@pytest.mark.parametrize("precision", Precision)
@pytest.mark.parametrize("activation", [Activation.SIGMOID, Activation.TANH])
def test_activations_are_as_exact_as_the_precision_allows(activation, precision):
    sizes = np.geomspace(1e-12, 80, 127).astype(np.float32).astype(float)
    nets = np.concatenate([sizes, -sizes, [0.0]])
    project = small_project(nets[:, None], nets[:, None], (), [1, 0, 0], activation, batch=255, precision=precision)
    expected = np.tanh(nets) if activation is Activation.TANH else 1 / (1 + np.exp(-nets))
    spacing = np.finfo(np.float64 if precision is Precision.DOUBLE else np.float32).eps
    assert_allclose(next_update(project).values[:, 1], expected, rtol=4 * spacing)


@pytest.mark.parametrize("precision", Precision)
@pytest.mark.parametrize("net", [-30.0, -3.0, 0.0, 0.5, 12.0, 30.0])
def test_cross_entropy_keeps_its_digits_when_it_is_tiny(net, precision):
    project = small_project([[net]], [[1]], (), [1, 0, 0], loss=Loss.CROSS_ENTROPY, epochs=0, precision=precision)
    spacing = np.finfo(np.float64 if precision is Precision.DOUBLE else np.float32).eps
    assert_allclose(train(project).run.start_error, np.logaddexp(0, -net), rtol=8 * spacing)


def test_a_frozen_step_layer_can_feed_a_trained_one():
    project = random_project(3, hidden=6, flaws=False, shuffle=False, batch=ALL_ROWS)
    graph = project.graph
    units = tuple(replace(unit, bias_frozen=n in graph.hidden) for n, unit in enumerate(graph.units))
    project = replace(project, graph=replace(graph, units=units, frozen=graph.target < graph.outputs.start))
    project = set_activation(set_activation(project, graph.hidden, Activation.STEP), graph.hidden[:3], Activation.SIGN)
    expected = slopes_of(training_error, project) * project.graph.trainable
    assert_allclose(next_update(project).change, -0.05 * expected, atol=1e-9)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_scikit_learn_takes_the_same_steps():
    from sklearn.neural_network import MLPClassifier

    rng = np.random.default_rng(0)
    inputs, labels = rng.normal(size=(60, 4)), rng.integers(0, 3, 60)
    options = {"learning_rate_init": 0.1, "nesterovs_momentum": False, "batch_size": 20, "shuffle": False}
    peer = MLPClassifier([5], "tanh", solver="sgd", alpha=0.2, random_state=0, max_iter=1, warm_start=True, **options)

    def peer_weights():
        return np.concatenate([*(layer.T.ravel() for layer in peer.coefs_), np.zeros(4), *peer.intercepts_])

    peer.fit(inputs, labels)
    target = Column("y", labels.astype(float), Role.TARGET, ColumnKind.CATEGORY, ("a", "b", "c"))
    table = numeric_table(inputs, np.zeros((60, 0))).with_column(target)
    settings = Settings(loss=Loss.CROSS_ENTROPY, rate=0.1, batch=20, l2=0.2 / 20, shuffle=False, stop=StopRule.NONE)
    project = replace(new_project(table, Architecture((5,), Activation.TANH), settings), weights=peer_weights())
    peer.set_params(max_iter=8).fit(inputs, labels)
    assert_allclose(train(change_settings(project, epochs=8)).weights, peer_weights(), atol=1e-12)


def test_one_objective_serves_a_whole_batch_optimiser():
    """Rows on a plane have a known least-squares answer. The questions come in turns, as an optimiser asks them."""
    inputs = np.random.default_rng(0).normal(size=(150, 2))
    project = small_project(inputs, (inputs @ [2.0, -3.0] + 0.5)[:, None], output=Activation.LINEAR)
    objective, real = Objective(project), project.graph.present

    def loss(weights):
        assert_allclose(objective.jacobian(weights, 60, 140)[:, 0, :2], inputs[60:140])
        return objective.losses(weights)[0], objective.gradient(weights)

    assert_allclose(minimize(loss, project.weights, jac=True, method="L-BFGS-B").x[real], [2, -3, 0.5], atol=1e-4)
