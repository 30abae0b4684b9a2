import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace

import numpy as np
import pytest

from annstudio.datasets.starter import starter_project
from annstudio.engine.metrics import evaluate
from annstudio.engine.state import CURVE_ROOM
from annstudio.engine.stepping import next_update
from annstudio.engine.trainer import Trainer, train
from annstudio.model.data.table import Split
from annstudio.model.edits.properties import set_weights
from annstudio.model.edits.training import after_edit, change_settings, reseed
from annstudio.model.methods import ALL_ROWS, Loss, Optimizer, Rule
from annstudio.model.network.activations import Activation
from annstudio.model.progress import CancelledError
from annstudio.model.run import Curve, RunState, StopReason
from annstudio.model.settings import Precision, StopRule
from tests.engine.random_projects import random_project, small_project


def bits(project):
    parts = [getattr(project.run, field.name) for field in fields(RunState) if field.name not in ("curve", "stages")]
    parts += [project.weights, *(getattr(project.run.curve, field.name) for field in fields(Curve))]
    return [part.tobytes() if isinstance(part, np.ndarray) else part for part in parts]


def varied_project(seed):
    rng = np.random.default_rng(seed)
    return random_project(
        seed,
        rows=[9, 300][seed % 2],
        hidden=[4, 30, 120][rng.integers(3)],
        validation=0.25 * rng.integers(2),
        batch=[1, 4, 100, ALL_ROWS, 1][seed % 5],
        optimizer=[Optimizer.SGD, Optimizer.ADAM, Optimizer.SGD, Optimizer.RPROP][rng.integers(4)],
        precision=list(Precision)[rng.integers(2)],
        loss=list(Loss)[rng.integers(2)],
        stop=list(StopRule)[rng.integers(4)],
        flaws=seed % 3 > 0,
        rate=0.01,
        patience=2,
        epochs=5,
    )


@pytest.mark.parametrize("seed", range(30))
def test_slices_and_snapshots_give_the_same_bits_as_one_run(seed):
    project, rng = varied_project(seed), np.random.default_rng(seed)
    trainer = Trainer(project)
    while not trainer.stopped:
        if rng.random() < 0.3:
            trainer = Trainer(trainer.snapshot())
        epoch, row = trainer.position
        bounds = [{"seconds": 0}, {"updates": int(rng.integers(30))}, {"until": (epoch, row + int(rng.integers(60)))}]
        trainer.advance(**bounds[rng.integers(3)])
    assert bits(trainer.snapshot()) == bits(train(project))


@pytest.mark.parametrize("seed", range(0, 10, 2))
def test_stepping_gives_the_same_bits_as_running(seed):
    project = stepped = varied_project(seed)
    for _ in range(12):
        stepped = next_update(stepped).after
    trainer = Trainer(project, stop_rules=False)
    trainer.advance(updates=12)
    assert bits(stepped) == bits(trainer.snapshot())


@pytest.mark.parametrize("batch", [1, ALL_ROWS])
def test_a_long_curve_is_thinned_the_same_way_however_it_is_sliced(batch):
    project = change_settings(starter_project(), stop=StopRule.NONE, epochs=300_001, batch=batch)
    done, trainer = train(project), Trainer(project)
    for epoch in (1, 1023, 1024, 1025, 2047, 5001, 65_536, 65_537):
        trainer.advance(until=(epoch, 2))
        trainer.advance(seconds=0)
        snapshot = trainer.snapshot()
        assert snapshot.run.curve.epochs[-1] == snapshot.run.epoch
        trainer = Trainer(snapshot)
    trainer.advance()
    assert bits(trainer.snapshot()) == bits(done)
    epochs = done.run.curve.epochs
    assert epochs[:64].tolist() == list(range(64))
    assert epochs[-1] == 300_001
    assert 0 < np.diff(epochs).min() <= np.diff(epochs).max() <= 512
    assert len(epochs) < 2000


@pytest.mark.parametrize("batch", [1, 3])
def test_skipping_errors_that_the_curve_would_drop_changes_nothing(batch):
    unwatched = change_settings(starter_project(), stop=StopRule.NONE, epochs=20_001, batch=batch, shuffle=True)
    watched = change_settings(unwatched, stop=StopRule.ERROR, goal=0.0)
    assert bits(train(unwatched)) == bits(train(watched))


def test_divergence_late_in_a_long_run_is_caught_in_the_same_epoch():
    def diverged(stop):
        settings = {"rate": 0.1, "momentum": 0, "epochs": 100_001, "stop": stop, "goal": 0.0}
        calm = train(small_project([[1], [1]], [[2], [3]], (), 0, Activation.LINEAR, **settings))
        return train(change_settings(calm, rate=1.5, epochs=200_000))

    assert diverged(StopRule.NONE).run.stopped is StopReason.DIVERGED
    assert bits(diverged(StopRule.NONE)) == bits(diverged(StopRule.ERROR))


def test_training_leaves_tiny_numbers_working_for_the_rest_of_the_program():
    train(starter_project())
    assert np.finfo(np.float64).tiny / np.float64(4) > 0


def test_the_curve_has_room_at_the_highest_epoch_limit():
    project = train(change_settings(starter_project(), stop=StopRule.NONE, epochs=1))
    early = [epoch for shift in range(35) for epoch in range(32 << shift, 64 << shift, 1 << shift)]
    epochs = np.unique([*range(32), *early, *range(0, 2**39, 2**29)])
    epochs = epochs[epochs < 2**39]
    assert len(epochs) < CURVE_ROOM
    run = replace(project.run, epoch=2**39 - 1, curve=Curve(epochs, np.ones(len(epochs))))
    done = train(change_settings(replace(project, run=run), epochs=2**39 + 5))
    assert len(done.run.curve.epochs) < len(epochs) - 400


def test_a_snapshot_shares_everything_but_the_weights_and_the_run():
    project = starter_project()
    trainer = Trainer(project)
    trainer.advance(until=(2, 3))
    first = trainer.snapshot()
    kept = bits(first)
    trainer.advance()
    assert (first.run.position, trainer.training_rows, bits(first)) == ((2, 3), 4, kept)
    assert first.run.start is project.weights
    assert all(getattr(first, name) is getattr(project, name) for name in ("table", "graph", "encoding", "settings"))


def test_until_stops_at_the_next_whole_update():
    trainer = Trainer(random_project(0, rows=10, batch=4, flaws=False))
    for until, reached in (((0, 0), (0, 0)), ((0, 1), (0, 4)), ((0, 9), (1, 0)), ((0, 2), (1, 0)), ((3, 8), (3, 8))):
        trainer.advance(until=until)
        assert trainer.position == reached


def test_a_slice_can_end_inside_a_batch():
    project = random_project(0, rows=5000, hidden=100, batch=4000)
    trainer = Trainer(project)
    trainer.advance(updates=0)
    trainer.advance(seconds=0)
    assert trainer.position == (0, 0)
    assert np.array_equal(trainer.snapshot().weights, project.weights)


def test_each_epoch_visits_every_row_once_in_an_order_from_the_seed():
    def orders(seed):
        project, found = random_project(1, rows=20, batch=10, flaws=False), []
        project = change_settings(project, seed=seed)
        for _ in range(4):
            trace = next_update(project)
            project, found = trace.after, [*found, *trace.rows.tolist()]
        return found[:20], found[20:]

    first, second = orders(0)
    assert sorted(first) == sorted(second) == list(range(20))
    assert first != second != orders(1)[1]


def test_restarting_equals_a_new_trainer_in_any_thread():
    project = random_project(2, rows=30, validation=0.3, optimizer=Optimizer.ADAM, epochs=30)

    def restarted(seed):
        trainer = Trainer(project)
        trainer.advance()
        trainer.restart(reseed(project, seed).weights, seed)
        trainer.advance()
        return trainer.snapshot()

    with ThreadPoolExecutor(2) as pool:
        for seed, found in enumerate(pool.map(restarted, range(4))):
            assert bits(found) == bits(train(reseed(project, seed)))
            assert found.settings.seed == seed


def test_going_on_after_a_stop():
    solved = train(starter_project())
    assert Trainer(solved).stopped is None
    assert train(solved).run.epoch == solved.run.epoch + 1
    at_limit = change_settings(solved, epochs=10)
    assert Trainer(at_limit).stopped is StopReason.LIMIT
    free = Trainer(at_limit, stop_rules=False)
    free.advance(until=(900, 0))
    plain = train(change_settings(starter_project(), stop=StopRule.NONE, epochs=900))
    assert (free.stopped, free.snapshot().weights.tolist()) == (None, plain.weights.tolist())


@pytest.mark.parametrize(("patience", "stopped"), [(10, StopReason.EARLY), (1000, StopReason.LIMIT)])
def test_early_stopping_restores_the_best_weights(patience, stopped):
    settings = {"stop": StopRule.EARLY, "patience": patience, "epochs": 300}
    done = train(random_project(4, rows=24, inputs=8, hidden=20, validation=0.5, flaws=False, **settings))
    run = done.run
    assert (run.stopped, run.best_epoch) == (stopped, run.curve.validation.argmin())
    assert run.best_epoch < run.epoch == min(run.best_epoch + patience, 300)
    assert evaluate(done).score(Split.VALIDATION).error == pytest.approx(run.best_error)


def test_early_stopping_watches_the_training_error_without_validation_rows():
    run = train(small_project([[1], [1]], [[0], [1]], stop=StopRule.EARLY, patience=5)).run
    assert (run.stopped, run.best_error, len(run.curve.validation)) == (StopReason.EARLY, run.curve.train.min(), 0)


def test_an_edit_keeps_the_curve_and_measures_the_error_again():
    before = train(change_settings(starter_project(), epochs=50))
    edited = after_edit(before, change_settings(set_weights(before, 0, 3.0), epochs=60))
    run = train(edited).run
    assert run.curve.epochs.tolist() == list(range(61))
    assert run.start_error == pytest.approx(evaluate(edited).score(Split.TRAIN).error)


def test_validation_rows_may_come_and_go_mid_run():
    project = random_project(0, rows=20, epochs=5, stop=StopRule.NONE)
    split = replace(project.table, parts=(np.arange(20) % 2).astype(np.uint8))
    plain = train(replace(project, table=replace(split, parts=split.parts * np.uint8(Split.TEST))))
    held = train(after_edit(plain, change_settings(replace(plain, table=split), epochs=8)))
    assert len(held.run.curve.validation) == len(held.run.curve.epochs) == 4
    again = train(after_edit(held, change_settings(replace(held, table=plain.table), epochs=9)))
    assert (len(again.run.curve.validation), again.run.best) == (0, None)


@pytest.mark.parametrize("precision", Precision)
def test_weights_that_are_not_trained_keep_their_bits(precision):
    project = random_project(5, hidden=12, l1=0.01, l2=0.1, epochs=20, precision=precision)
    fixed = ~project.graph.trainable
    assert project.weights[~project.graph.active].any()
    assert np.array_equal(train(project).weights[fixed], project.weights[fixed])


def test_a_cycle_is_found_after_any_pause():
    project = small_project([[0], [1], [2]], [[0], [1], [0]], (), 0, Activation.STEP, rule=Rule.PERCEPTRON, rate=0.1)
    trainer = Trainer(project)
    while not trainer.stopped:
        trainer = Trainer(trainer.snapshot())
        trainer.advance(updates=1)
    assert trainer.stopped is StopReason.CYCLE
    assert bits(trainer.snapshot()) == bits(train(project))


def test_encoded_rows_are_reused_but_do_not_keep_their_table_alive():
    project = random_project(0)
    data = Trainer(project).workspace.data
    assert Trainer(change_settings(project, rate=0.3)).workspace.data is data
    table, data = weakref.ref(project.table), weakref.ref(data)
    del project
    gc.collect()
    assert table() is data() is None


def test_training_reports_progress_and_can_be_cancelled():
    def report(fraction):
        if fraction > 0:
            raise CancelledError

    with pytest.raises(CancelledError):
        train(change_settings(starter_project(), stop=StopRule.NONE, epochs=10**12), report)
