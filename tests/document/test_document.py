import time
from dataclasses import replace

import numpy as np
import pytest

from annstudio.datasets.presets import parity
from annstudio.datasets.starter import starter_project
from annstudio.document.document import Document
from annstudio.document.history import History, ProjectFile, Step
from annstudio.document.pace import Pace
from annstudio.engine.trainer import Trainer, train
from annstudio.model.edits.binding import remove_units
from annstudio.model.edits.columns import use_table
from annstudio.model.edits.properties import set_weights
from annstudio.model.edits.training import change_settings, reset
from annstudio.model.errors import NotReadyError, StudioError
from annstudio.model.run import StopReason
from annstudio.model.settings import StopRule


def endless():
    return change_settings(starter_project(), stop=StopRule.NONE, epochs=10**12, shuffle=True)


def running(project, pace=Pace.FULL):
    document = Document(project)
    document.pace = pace
    document.play()
    make_progress(document)
    return document


def make_progress(document):
    position, deadline = document.project.run.position, time.monotonic() + 90
    while document.project.run.position == position:
        assert time.monotonic() < deadline
        time.sleep(0.001)
        document.poll()


def plainly_trained(project, position):
    trainer = Trainer(project, stop_rules=False)
    trainer.advance(until=position)
    return trainer.snapshot()


@pytest.mark.parametrize("pace", [Pace.FULL, Pace.WATCH, Pace.TEN_ROWS])
def test_pausing_and_resuming_gives_the_bits_of_one_plain_run(pace):
    document = running(endless(), pace)
    for _ in range(2):
        document.pause()
        document.play()
        make_progress(document)
    document.pause()
    assert np.array_equal(document.project.weights, plainly_trained(endless(), document.project.run.position).weights)


def test_a_finished_run_is_one_undo_step():
    start = starter_project()
    document = running(start)
    document.wait()
    assert document.project.run.stopped is StopReason.SOLVED
    assert np.array_equal(document.project.weights, train(start).weights)
    document.undo()
    assert document.project is start
    assert not document.is_modified
    document.redo()
    assert document.project.run.stopped is StopReason.SOLVED


def test_an_edit_resumes_the_run_and_an_undo_leaves_it_paused():
    document = running(endless())
    document.edit("Rate", lambda project: change_settings(project, rate=0.1))
    assert document.is_running
    make_progress(document)
    document.undo()
    assert not document.is_running
    assert document.project.settings.rate == 0.1
    document.undo()
    assert document.project.settings.rate == 0.5
    assert document.project.run.has_begun


def test_a_refused_edit_changes_nothing():
    document = running(endless())
    with pytest.raises(StudioError, match="momentum"):
        document.edit("Momentum", lambda project: change_settings(project, momentum=1.0))
    assert document.is_running
    document.pause()
    assert document.undo_label == "Train"


def test_moving_a_unit_mid_run_keeps_both_the_move_and_the_run():
    document = running(endless())
    document.edit("Move", lambda project: replace(project, positions=project.positions + 5))
    make_progress(document)
    document.pause()
    assert np.array_equal(document.project.positions, endless().positions + 5)
    assert np.array_equal(document.project.weights, plainly_trained(endless(), document.project.run.position).weights)


def test_a_drag_is_one_step():
    document = Document(start := starter_project())
    for value in (1.0, 2.0, 3.0):
        document.edit("Drag", lambda project, value=value: set_weights(project, 0, value), gesture="drag")
    document.undo()
    assert document.project is start


def test_deleting_every_row_stops_the_run_with_a_message_and_keeps_the_weights():
    document = running(endless())
    weights = document.project.weights
    document.edit("Delete", lambda project: replace(project, table=project.table.take(np.arange(0))))
    assert not document.is_running
    assert isinstance(document.take_problem(), NotReadyError)
    assert document.project.weights is weights


def test_opening_another_project_gets_no_late_update():
    document = running(endless())
    worker, other = document._worker, remove_units(starter_project(), [2])
    document.open(other)
    worker.join()
    assert not document.poll()
    assert document.project is other


def test_an_error_in_the_worker_is_handed_over_and_the_project_is_intact(monkeypatch):
    def fail(*arguments, **options):
        raise MemoryError

    monkeypatch.setattr(Trainer, "advance", fail)
    document = Document(start := starter_project())
    document.play()
    document.wait()
    assert isinstance(document.take_problem(), MemoryError)
    assert document.project is start


def test_play_goes_on_past_the_limit_and_past_solved():
    document = running(change_settings(starter_project(), epochs=50))
    document.wait()
    assert (document.project.run.stopped, document.project.run.epoch) == (StopReason.LIMIT, 50)
    document.play()
    document.wait()
    assert document.project.run.epoch == 100
    document = running(starter_project())
    document.wait()
    document.play()
    document.wait()
    assert document.project.run.epoch == 10_000


def test_reset_replays_the_same_run():
    document = running(starter_project())
    document.wait()
    first = document.project
    document.edit("Reset", reset)
    assert document.project.previous_run.curve is first.run.curve
    document.play()
    document.wait()
    assert np.array_equal(document.project.weights, first.weights)


def test_history_is_bounded_by_bytes_and_shared_arrays_are_free(monkeypatch):
    project = starter_project()
    monkeypatch.setattr("annstudio.document.history.MOST_BYTES", 10 * project.weights.nbytes)
    history = History(project, ProjectFile())
    for value in range(50):
        project = set_weights(project, 0, value)
        history.push(Step("Weight", project, history.current.file))
    undone = 0
    while history.undo_label:
        history.undo()
        undone += 1
    assert undone == 10 + 1, "the costliest step is not counted"


def test_replacing_a_table_too_large_for_the_history_can_be_undone_after_further_edits(monkeypatch):
    monkeypatch.setattr("annstudio.document.history.MOST_BYTES", 2000)
    document = Document(large := use_table(starter_project(), parity(10)))
    document.edit("Choose", lambda project: use_table(project, parity(2)))
    for value in range(3):
        document.edit("Weight", lambda project, value=value: set_weights(project, 0, value))
    for _ in range(4):
        document.undo()
    assert document.project is large
