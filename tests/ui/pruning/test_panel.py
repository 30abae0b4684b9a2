import numpy as np
import pytest
from PySide6.QtCore import Qt

from annstudio.analysis.pruning.saliency import weight_count
from annstudio.engine.trainer import train
from annstudio.model.data.table import Split
from annstudio.model.project import Project
from tests.analysis.experiments.making import xor
from tests.ui.pruning.driving import choose_stage, prune_many


@pytest.fixture
def trained(app):
    app.studio.open(train(xor(hidden=(4,))))
    app.menu("Network", "Prune")
    app.wait_for_rest()
    return app


def test_links_are_coloured_by_saliency_only_while_the_tab_shows(trained):
    trained.choose("prune.method", "Magnitude")
    trained.wait_for_rest()
    sizes = np.abs(trained.project.weights[: trained.project.graph.link_count])
    assert np.array_equal(np.argsort(trained.studio.view.link_tint), np.argsort(sizes))
    trained.click("drawer.fold")
    assert trained.studio.view.link_tint is None
    trained.click("drawer.fold")
    trained.wait_for_rest()
    assert trained.studio.view.link_tint is not None


def test_one_weight_goes_and_comes_back(trained):
    before = trained.project
    trained.click("prune.one")
    trained.wait_for_rest()
    assert weight_count(trained.project) < 17
    assert len(trained.studio.view.link_tint) == trained.project.graph.link_count
    trained.menu("Edit", "Undo")
    assert trained.project is before


def test_points_on_the_plot_are_one_undo_step_until_the_network_changes(trained):
    before = trained.project
    stages = prune_many(trained, "Brain Surgeon")
    assert trained.project is before
    smallest = [stage for stage in stages if stage.scores[Split.TRAIN].correct == 4][-1]
    choose_stage(trained, smallest)
    assert weight_count(trained.project) == smallest.weights < 13
    assert len(trained.project.graph.hidden) < 4
    assert trained.studio.evaluation.right.all()
    trained.find("prune.chart").setFocus()
    trained.press(Qt.Key.Key_Right)
    assert weight_count(trained.project) > smallest.weights
    trained.menu("Edit", "Undo")
    assert trained.project is before
    assert trained.find("prune").stages is stages
    trained.menu("Train", "New random weights")
    assert trained.find("prune").stages == []


def test_a_method_that_does_not_apply_says_why(trained):
    trained.studio.open(xor(hidden=(600,)))
    trained.choose("prune.method", "Brain Surgeon")
    trained.wait_for_rest()
    assert "limit is 2,000 weights" in trained.find("prune.chart").message
    assert not trained.find("prune.many").isEnabled()
    trained.studio.open(Project())
    trained.wait_for_rest()
    assert "needs a network" in trained.find("prune.chart").message
