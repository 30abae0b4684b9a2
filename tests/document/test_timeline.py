import numpy as np

from annstudio.document import timeline as timeline_module
from annstudio.document.document import Document
from annstudio.document.timeline import Timeline
from annstudio.engine.trainer import Trainer
from annstudio.model.edits.binding import remove_units
from annstudio.model.edits.training import change_settings
from tests.document.test_document import endless, plainly_trained


def train_to(document, epoch):
    document.play(until=(epoch, 0))
    document.wait()


def edited_twice():
    document = Document(endless())
    train_to(document, 40)
    document.edit("Rate", lambda project: change_settings(project, rate=0.2))
    train_to(document, 90)
    document.edit("Delete", lambda project: remove_units(project, [3]))
    train_to(document, 150)
    return document


def test_rewinding_is_exact_across_edits():
    document = edited_twice()
    at_40 = change_settings(plainly_trained(endless(), (40, 0)), rate=0.2)
    at_90 = remove_units(plainly_trained(at_40, (90, 0)), [3])
    for position, origin in {(0, 0): endless(), (17, 3): endless(), (65, 0): at_40, (149, 1): at_90}.items():
        past = document.timeline.project_at(position)
        assert past.run.position == position
        assert past.settings == origin.settings
        assert np.array_equal(past.weights, plainly_trained(origin, position).weights)


def test_looking_back_changes_nothing_until_the_run_resumes():
    document = edited_twice()
    present = document.project
    document.rewind(document.timeline.project_at((20, 0)))
    assert (document.project.run.epoch, len(document.project.graph.hidden)) == (20, 4)
    assert document.present is present
    train_to(document, 60)
    assert np.array_equal(document.project.weights, plainly_trained(endless(), (60, 0)).weights)
    assert document.project.previous_run.curve is present.run.curve
    assert document.timeline.project_at((50, 0)).settings.rate == 0.5
    document.undo()
    document.undo()
    assert document.project is present
    assert document.timeline.project_at((50, 0)).settings.rate == 0.2


def test_checkpoints_stay_bounded_and_evenly_spread(monkeypatch):
    monkeypatch.setattr(timeline_module, "MOST_CHECKPOINTS", 40)
    trainer, timeline = Trainer(start := endless()), Timeline()
    timeline = timeline.begin(start)
    for epoch in range(10, 10_001, 10):
        trainer.advance(until=(epoch, 0))
        timeline = timeline.extend(trainer.snapshot())
    epochs = [epoch for epoch, _ in timeline.positions]
    assert len(epochs) <= 40
    assert epochs[0] == 0
    assert np.diff(epochs).max() < 10_000 / 8
    assert np.array_equal(timeline.project_at((4321, 2)).weights, plainly_trained(start, (4321, 2)).weights)
