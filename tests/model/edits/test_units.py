import pytest

from annstudio.datasets.starter import starter_project
from annstudio.model.data.table import Role
from annstudio.model.edits import units
from annstudio.model.errors import StudioError


def test_an_input_takes_an_unused_column_before_it_adds_one():
    without = units.delete(starter_project(), [0])
    assert without.table.column("A").role is Role.IGNORED
    back = units.add_end(without, Role.INPUT)
    assert [column.name for column in back.table.inputs] == ["A", "B"]
    more = units.add_end(back, Role.INPUT)
    assert (len(more.table.inputs), more.table.row_count, more.graph.link_count) == (3, 8, 16)


def test_the_last_unused_column_is_kept_for_the_output():
    project = units.delete(starter_project(), range(7))
    for role in (Role.INPUT, Role.INPUT, Role.INPUT, Role.TARGET):
        project = units.add_end(project, role)
    assert [unit.id for unit in project.graph.units] == ["A", "B", "C", "y"]


def test_an_output_dropped_elsewhere_stands_there_without_links():
    before = starter_project()
    after = units.add_end(before, Role.TARGET, (400, 300))
    assert after.positions.tolist() == [*before.positions.tolist(), [400, 300]]
    assert after.graph.link_count == before.graph.link_count


def test_renaming_an_input_renames_its_column():
    project = units.rename_unit(starter_project(), 0, " rain ")
    assert (project.graph.units[0].id, project.table.columns[0].name) == ("rain", "rain")
    assert project.encoding.input_columns == ("rain", "B")


@pytest.mark.parametrize(("name", "cause"), [("  ", "needs a name"), ("h2", "already"), ("bias", "weights file")])
def test_a_name_that_cannot_be_is_refused(name, cause):
    with pytest.raises(StudioError, match=cause):
        units.rename_unit(starter_project(), 2, name)


def test_freezing_a_unit_holds_its_incoming_weights_and_bias():
    graph = units.set_frozen(starter_project(), [2], [], True).graph
    assert [graph.weight_name(n) for n in range(graph.size) if graph.held[n]] == ["A → h1", "B → h1", "bias of h1"]
