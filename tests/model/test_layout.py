import numpy as np

from annstudio.datasets.starter import starter_project
from annstudio.model.edits.layers import insert_layer
from annstudio.model.edits.structure import remove_links
from annstudio.model.network.layout import COLUMN_GAP, ROW_GAP, clear_of, tidy_positions


def test_columns_follow_depth_and_are_centred():
    positions = tidy_positions(starter_project().graph)
    assert (positions[:, 0] / COLUMN_GAP).tolist() == [0, 0, 1, 1, 1, 1, 2]
    assert (positions[2:6, 1] / ROW_GAP).tolist() == [-1.5, -0.5, 0.5, 1.5]
    assert positions[0, 1] == -positions[1, 1] < 0 == positions[6, 1]


def test_layers_of_one_depth_stand_apart():
    project = insert_layer(starter_project(), 1)
    graph = remove_links(project, range(project.graph.link_count)).graph
    positions = tidy_positions(graph)
    assert [set(positions[units, 0] / COLUMN_GAP) for units in graph.layers.values()] == [{1}, {2}]


def test_a_taken_place_is_passed_over():
    taken = np.array([[0, 0], [0, ROW_GAP], [COLUMN_GAP, 2 * ROW_GAP]])
    assert clear_of(taken, (0, 0)).tolist() == [[0, 2 * ROW_GAP]]
    assert clear_of(taken, (COLUMN_GAP, 0)).tolist() == [[COLUMN_GAP, 0]]
