"""After any sequence of commands, a file changes only if chosen for this project, and holds what was shown."""

import random
from itertools import count

import numpy as np
import pytest
from PySide6.QtCore import Qt

from annstudio.files.opening import load_model
from annstudio.files.project.archive import load_project
from annstudio.model.data.table import Split
from annstudio.model.edits.rows import move_rows
from annstudio.ui.plots.rewinding import Rewinder
from tests.files.values import assert_same
from tests.ui.importing.driving import confirm, paste_preview
from tests.ui.project_files.driving import answer, drop_file, through_dialog, will_replace
from tests.ui.table.driving import choose_data

ROUNDS = 3
CONTROL = Qt.KeyboardModifier.ControlModifier


class User:
    """Keeps its own account of which project is open and which file it has chosen for each."""

    def __init__(self, app, folder, seed):
        self.app, self.folder, self.dice = app, folder, random.Random(seed)
        self.numbers = count()
        self.number = next(self.numbers)
        self.number_of = {}
        """By each state that has been seen: its project's number."""
        self.paths = {}
        self.allowed = set()
        """The files that the action under way may change."""

    def act(self, action):
        document, before, self.allowed = self.app.studio.document, self.contents(), set()
        self.number_of[document.present] = self.number
        action()
        self.app.wait_for_rest()
        changed = {path for path, now in self.contents().items() if before.get(path) != now}
        assert changed <= self.allowed, action.__name__
        assert document.path == self.paths.get(self.number), action.__name__
        if document.path and not self.app.window.isWindowModified():
            assert_same(load_project(document.path), document.present)

    def contents(self):
        return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in self.folder.iterdir()}

    def will_write(self, path):
        self.allowed.add(path)
        self.app.will_choose_file(path)
        if path.exists():
            will_replace(self.app)

    def saving(self, gesture, *, asks):
        shown, path = self.app.project, self.paths.get(self.number)
        if asks or path is None:
            self.will_write(path := self.folder / f"{self.dice.choice('aab')}.ann")
        self.allowed.add(path)
        gesture()
        self.app.wait_for_rest()
        self.paths = {number: other for number, other in self.paths.items() if other != path} | {self.number: path}
        saved = load_project(path)
        for part in ("table", "encoding", "graph", "weights", "settings", "run"):
            assert_same(getattr(saved, part), getattr(shown, part), part)

    def goes_on(self):
        """Answer the question about unsaved work, if it is asked."""
        self.app.wait_for_rest()
        choice = self.dice.choice(["save", "discard", "discard", "cancel"]) if self.app.is_showing("unsaved") else ""
        if choice == "save":
            self.saving(lambda: answer(self.app, "save"), asks=False)
        elif choice:
            answer(self.app, choice)
        return choice != "cancel"

    def starts_anew(self):
        if self.goes_on():
            self.number = next(self.numbers)
            assert self.app.project.settings.seed == 0

    def edit(self):
        self.app.menu("Train", "New random weights")

    def split(self):
        part = self.dice.choice([Split.VALIDATION, Split.TEST])
        self.app.studio.edit("Hold back", lambda project: move_rows(project, [0], part))

    def import_rows(self):
        rows = "".join(f"{self.dice.random():.3f},{self.dice.random():.3f},{n % 2}\n" for n in range(12))
        paste_preview(self.app, "p,q,r\n" + rows)
        confirm(self.app)
        self.starts_anew()

    def choose_sample(self):
        choose_data(self.app, "iris")
        self.starts_anew()

    def attach_test_file(self):
        table, path = self.app.project.table, self.folder.parent / "test.csv"
        cells = [column.levels[0] if column.levels else "1" for column in table.columns]
        path.write_text(f"{','.join(table.by_name)}\n{','.join(cells)}\n")
        through_dialog(self.app, path, "Data", "Attach a test file")
        assert self.app.project.table.parts.tolist() == [*table.parts, Split.TEST]

    def train(self):
        self.app.studio.play(until=(self.app.project.run.epoch + 6, 0))

    def rewind(self):
        self.train()
        self.app.wait_for_rest()
        Rewinder(self.app.studio).go_to(self.app.project.run.epoch - 2)

    def undo(self):
        self.travel("edit.undo")

    def redo(self):
        self.travel("edit.redo")

    def travel(self, command):
        for _ in range(self.dice.randint(1, 6)):
            self.app.studio.trigger(command)
            self.number = self.number_of.get(self.app.studio.document.present, self.number)

    def save(self):
        self.saving(lambda: self.app.press(Qt.Key.Key_S, CONTROL), asks=False)

    def save_as(self):
        self.saving(lambda: self.app.menu("File", "Save as"), asks=True)

    def export(self):
        self.will_write(path := self.dice.choice([self.folder / "w.json", *self.paths.values()]))
        self.allowed -= set(self.paths.values())
        self.app.menu("File", "Export", "Weights (")
        self.app.wait_for_rest()
        if self.allowed:
            assert np.array_equal(load_model(path).weights, self.app.project.weights)

    def reopen(self):
        if projects := sorted(self.folder.glob("*.ann")):
            drop_file(self.app, path := self.dice.choice(projects))
            if self.goes_on():
                self.number = next(self.numbers)
                self.paths = {self.number: path}


@pytest.mark.parametrize("seed", [1, 3])
def test_files_change_only_as_chosen_and_hold_what_was_shown(app, tmp_path, seed):
    (tmp_path / "work").mkdir()
    user = User(app, tmp_path / "work", seed)
    changes = [user.edit, user.split, user.import_rows, user.choose_sample, user.attach_test_file]
    moves = [user.train, user.rewind, user.rewind, user.undo, user.undo, user.redo]
    actions = [*changes, *moves, user.save, user.save, user.save_as, user.export, user.reopen]
    for _ in range(ROUNDS):
        for action in user.dice.sample(actions, len(actions)):
            user.act(action)
