import numpy as np

from annstudio.datasets.starter import starter_project
from annstudio.document.document import Document
from annstudio.document.run_path import trace
from annstudio.engine.trainer import Trainer
from annstudio.model.edits.layers import resize_layer
from annstudio.model.edits.training import change_settings


def run_to(document, epoch):
    document.play((epoch, 0))
    document.wait()


def test_the_path_is_where_plain_training_goes():
    document = Document(starter_project())
    run_to(document, 10)
    early = trace(document.timeline)
    assert len(early.positions) == 41
    run_to(document, 200)
    path, trainer = trace(document.timeline, early), Trainer(starter_project())
    assert path.positions[-1] == (200, 0)
    for position, weights in zip(path.positions, path.weights, strict=True):
        trainer.advance(until=position)
        assert np.array_equal(trainer.snapshot().weights, weights)


def test_an_abandoned_branch_is_not_reused():
    document = Document(starter_project())
    run_to(document, 20)
    abandoned = trace(document.timeline)
    document.rewind(document.timeline.project_at((5, 0)))
    document.edit("Rate", lambda project: change_settings(project, rate=2))
    run_to(document, 20)
    assert np.array_equal(trace(document.timeline, abandoned).weights, trace(document.timeline).weights)


def test_it_begins_where_the_network_last_changed_shape():
    document = Document(starter_project())
    run_to(document, 5)
    document.edit("Grow", lambda project: resize_layer(project, 1, 5))
    run_to(document, 9)
    path = trace(document.timeline)
    assert (path.positions[0], path.weights.shape) == ((5, 0), (17, document.project.graph.size))
