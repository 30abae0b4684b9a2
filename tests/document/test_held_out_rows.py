"""Held out means never learnt: after any sequence of actions, and in the cases that a student meets first."""

import random
from contextlib import suppress
from dataclasses import replace
from itertools import count, product

import numpy as np
import pytest

from annstudio.analysis.experiments.study import plan_study
from annstudio.analysis.pruning.path import prune
from annstudio.analysis.pruning.saliency import Method
from annstudio.defaults.configure import apply_options
from annstudio.document.document import Document
from annstudio.document.pace import Pace
from annstudio.engine.metrics import evaluate
from annstudio.engine.stepping import next_update
from annstudio.files.tables.matching import attach_test_rows
from annstudio.files.weights.json_file import with_table
from annstudio.model.data.table import Column, ColumnKind, Role, Split, table_of
from annstudio.model.edits import columns, layers, rows, units
from annstudio.model.edits.properties import set_weights
from annstudio.model.edits.splitting import split, split_table
from annstudio.model.edits.training import reseed, reset, restart, with_best_weights
from annstudio.model.errors import StudioError
from annstudio.model.experiment import Design
from annstudio.model.network.activations import Activation
from annstudio.model.settings import StopRule
from tests.document.test_state_machine import save_and_reopen


def cells_of(ids):
    """Noise, which follows from the row's id."""
    u, v, w, y = np.array([np.random.default_rng(int(row)).normal(size=4) for row in ids]).T
    return {"id": np.array(ids, float), "u": u.copy(), "v": v.copy(), "w": w.copy(), "y": 1.0 * (y > 0)}


def noise(ids):
    roles = {"id": Role.IGNORED, "y": Role.TARGET}
    return table_of(*(Column(name, values, roles.get(name, Role.INPUT)) for name, values in cells_of(ids).items()))


def started(validation=0.2):
    options = {"hidden": (3,), "validation": validation, "stop": StopRule.NONE, "batch": 4}
    document = Document(apply_options(noise(range(40)), options | {"activation": Activation.TANH}))
    document.pace = Pace.FULL
    return document


def train(document, epochs=3):
    document.play(until=(document.project.run.epoch + epochs, 0))
    document.wait()
    return document


def random_edit(dice, project, new_ids):
    table, graph = project.table, project.graph
    lines = dice.sample(range(table.row_count), min(table.row_count, dice.randint(1, 3)))
    some = noise(dice.sample(range(60), dice.choice([3, 12, 35])))
    edits = [
        lambda: split(project, dice.choice([0, 0.2, 0.4])),
        lambda: rows.move_rows(project, lines, dice.choice(list(Split))),
        lambda: rows.remove_rows(project, lines),
        lambda: rows.add_rows(project, cells_of([next(new_ids)])),
        lambda: rows.set_cells(project, lines[:1], cells_of([next(new_ids)])),
        lambda: replace(project, table=attach_test_rows(table, some)),
        lambda: restart(with_table(project, split_table(some, dice.choice([0, 0.3]))), project.weights),
        lambda: columns.set_role(project, "w", dice.choice([Role.INPUT, Role.IGNORED])),
        lambda: units.set_frozen(project, (), [dice.randrange(graph.link_count)], dice.random() < 0.6),
        lambda: set_weights(project, [dice.randrange(graph.link_count)], dice.random()),
        lambda: layers.insert_layer(project, 0) if len(graph.layers) < 2 else project,
        lambda: apply_options(project, {"batch": dice.choice([1, 4]), "stop": dice.choice(list(StopRule))}),
        lambda: dice.choice([reset, reseed, with_best_weights])(project),
    ]
    return dice.choice(edits)()


@pytest.mark.parametrize("seed", range(4))
def test_no_held_out_score_ever_includes_a_learnt_row(seed, tmp_path):
    """The judge knows nothing of `Learnt`. It notes each number that training makes, and the rows behind it."""
    dice, document, new_ids, behind, checked = random.Random(seed), started(), count(100), {}, 0

    def rows_behind(project):
        return set().union(*(behind.get(weight, ()) for weight in project.weights.tolist()))

    def note(before, after, learnt):
        learnt = rows_behind(before) | set(before.table.column("id").values[learnt])
        made = {*after.weights.tolist(), *([] if after.run.best is None else after.run.best.tolist())}
        behind.update(dict.fromkeys(made - {*before.weights.tolist(), *behind, *reset(after).weights.tolist()}, learnt))

    def play():
        before = document.project
        note(before, train(document).project, before.table.rows(Split.TRAIN))

    def step():
        trace = next_update(document.project)
        document.record(trace.after)
        note(trace.before, trace.after, trace.rows)

    def rewind():
        if document.timeline.end and document.present.run.epoch:
            document.rewind(document.timeline.project_at((dice.randrange(document.present.run.epoch), 0)))

    actions = {
        lambda: document.edit("Edit", lambda project: random_edit(dice, project, new_ids)): 10,
        play: 4,
        step: 1,
        rewind: 0.5,
        document.undo: 1.5,
        document.redo: 0.5,
        lambda: save_and_reopen(document, tmp_path / "project.ann"): 0.5,
    }
    for action in dice.choices(list(actions), list(actions.values()), k=400):
        with suppress(StudioError):
            action()
        project, learnt = document.project, rows_behind(document.project)
        for part in (Split.VALIDATION, Split.TEST):
            scored, score = project.table.rows(part), evaluate(project).score(part)
            assert (score.rows if score else 0) == len(scored)
            assert learnt.isdisjoint(project.table.column("id").values[scored])
            checked += bool(learnt and len(scored))
    assert checked > 50


@pytest.mark.parametrize(
    "edit",
    [lambda project: split(project, 0.3), lambda project: rows.move_rows(project, [0], Split.TEST)],
)
def test_holding_out_a_learnt_row_starts_a_new_run_that_can_be_undone(edit):
    document = started(validation=0)
    start, trained = document.project.weights, train(document).project
    assert document.edit("Hold out", edit)
    assert np.array_equal(document.project.weights, start) and not document.project.run.has_begun
    document.undo()
    assert document.project is trained


def test_rows_that_were_never_learnt_can_be_held_out_at_no_cost():
    document = train(started())
    weights, validation = document.project.weights, document.project.table.rows(Split.VALIDATION)
    for edit in (
        lambda project: rows.move_rows(project, validation[:2], Split.TEST),
        lambda project: rows.remove_rows(project, project.table.rows(Split.TRAIN)[:1]),
        lambda project: rows.add_rows(project, {"y": 1}),
        lambda project: rows.set_cells(project, 39, cells_of([77])),
        lambda project: rows.move_rows(project, [39], Split.TEST),
        lambda project: replace(project, table=attach_test_rows(project.table, noise(range(50, 60)))),
    ):
        assert not document.edit("Edit", edit)
    assert document.project.weights is weights


def test_a_row_stays_learnt_after_its_target_is_corrected():
    document = train(started(validation=0))
    assert not document.edit("Correct", lambda project: rows.flip_cells(project, [0], "y"))
    assert document.edit("Attach", lambda project: replace(project, table=attach_test_rows(project.table, noise([0]))))


def test_a_test_file_is_scored_without_its_copies_of_training_rows():
    table = attach_test_rows(noise(range(40)), noise(range(30, 55)))
    assert table.column("id").values[table.rows(Split.TEST)].tolist() == list(range(40, 55))
    assert not len(attach_test_rows(noise(range(40)), noise(range(40))).rows(Split.TEST))


def categories(codes):
    *inputs, target = (
        Column(f"c{n}", 1.0 * column, kind=ColumnKind.CATEGORY, levels=tuple("abcd"))
        for n, column in enumerate(np.array(codes).T)
    )
    return table_of(*inputs, replace(target, role=Role.TARGET))


def test_rows_that_are_bound_to_recur_are_not_copies():
    """The shape of the MONK problems: the test rows are all 432 combinations, and 124 of them are for training."""
    every = [(*row, row[0] == row[1]) for row in product(*map(range, (3, 3, 2, 3, 4, 2)))]
    table = attach_test_rows(categories(random.Random(0).sample(every, 124)), categories(every))
    assert len(table.rows(Split.TEST)) == 432


def test_copies_of_rows_of_categories_stay_on_one_side_of_a_split():
    distinct = np.random.default_rng(0).integers(3, size=(150, 16))
    table = split_table(categories(np.tile(distinct, (3, 1))), 0.2)
    assert len(table.rows(Split.VALIDATION)) == 90 and (table.parts.reshape(3, -1) == table.parts[:150]).all()


def test_weights_that_pruning_has_retrained_count_as_trained():
    document = started(validation=0)
    document.edit("Prune", lambda project: prune(project, Method.MAGNITUDE, 12))
    assert document.edit("Split", lambda project: split(project, 0.3))


def test_folds_never_start_from_trained_weights():
    trained = train(started(validation=0)).project
    frozen = units.set_frozen(restart(trained, trained.weights), (), range(4), True)
    for design in (Design(1, 4), Design(1, 4, same_start=True)):
        (condition,) = plan_study(frozen, design).conditions
        weights = np.concatenate([condition.start(run)[0].weights for run in range(4)])
        assert not np.isin(weights, trained.weights[trained.graph.present]).any()
