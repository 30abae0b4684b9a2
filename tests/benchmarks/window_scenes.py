"""The scenes that window.py plays."""

import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from annstudio.analysis.proposal import propose
from annstudio.document.pace import Pace
from annstudio.engine.trainer import Trainer
from annstudio.model.build import Shape, new_project, starter_project
from annstudio.model.edits.binding import remove_units
from annstudio.model.edits.properties import set_weights
from annstudio.model.edits.training import change_settings
from annstudio.model.generators import generate
from annstudio.model.graph import Activation
from annstudio.model.settings import Loss, Settings, StopRule
from annstudio.model.table import Column, ColumnKind, Recipe, Role, table_of
from annstudio.ui.features import Area
from tests.benchmarks.memory import resident_megabytes


ENDLESS = {"stop": StopRule.NONE, "epochs": 10**12}


class Stage(QObject):
    """Notes when the window repaints with a run that has moved on."""

    def __init__(self, window, spin):
        super().__init__()
        self.window, self.studio, self.spin = window, window.studio, spin
        self.frames, self._position = [], None
        window.installEventFilter(self)
        self.rest()

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.UpdateRequest and self.studio.project.run.position != self._position:
            self._position = self.studio.project.run.position
            self.frames.append(time.perf_counter())
        return False

    def rest(self):
        self.spin(0.2)
        while not self.studio.jobs.is_idle:
            self.spin(0.05)

    def open(self, project, size=(1280, 640)):
        self.window.resize(*size)
        self.studio.open(project)
        self.studio.document.pace = Pace.FULL
        self.rest()

    def until_repainted(self, action):
        began = time.perf_counter()
        action()
        QApplication.processEvents()
        QApplication.processEvents()
        return 1000 * (time.perf_counter() - began)

    def train(self, title, seconds=4):
        project = self.studio.project
        self.studio.play()
        while self.studio.project.run.position == project.run.position:
            self.spin(0.02)
        self.spin(0.5)
        self.frames.clear()
        began, first = time.perf_counter(), rows_learnt(self.studio.project, self.studio.project.run.position)
        self.spin(seconds)
        elapsed, last = time.perf_counter() - began, rows_learnt(self.studio.project, self.studio.project.run.position)
        gaps = 1000 * np.diff([began, *self.frames])
        pause = self.until_repainted(self.studio.pause)
        self.rest()
        share = (last - first) / elapsed / headless_rate(project)
        print(
            f"{title}: {len(gaps) / elapsed:.0f} frames/s, longest gap {gaps.max():.0f} ms, "
            f"{share:.0%} of the headless rate, pause {pause:.0f} ms"
        )


def rows_learnt(project, position):
    return position[0] * int((project.table.parts == 0).sum()) + position[1]


def headless_rate(project, seconds=2):
    trainer = Trainer(project)
    trainer.advance(seconds=0.5)
    began, first = time.perf_counter(), rows_learnt(project, trainer.position)
    trainer.advance(seconds=seconds)
    return (rows_learnt(project, trainer.position) - first) / (time.perf_counter() - began)


def spiral_project():
    return new_project(
        generate(Recipe("spirals", 500), 0.5), Shape((8, 8), Activation.TANH), Settings(rate=0.01, **ENDLESS)
    )


def random_table(rows, inputs, classes):
    random = np.random.default_rng(0)
    columns = [Column(f"p{n}", random.random(rows)) for n in range(inputs)]
    answers = np.argmax([column.values for column in columns[:classes]], axis=0).astype(float)
    return table_of(
        *columns, Column("class", answers, Role.TARGET, ColumnKind.CATEGORY, tuple(map(str, range(classes))))
    )


def image_project(rows=60_000, hidden=100):
    settings = Settings(rate=0.01, batch=64, loss=Loss.CROSS_ENTROPY, init_range=None, **ENDLESS)
    return new_project(random_table(rows, 784, 10), Shape((hidden,)), settings)


def idle(stage):
    stage.spin(2)
    began = time.process_time()
    stage.spin(10)
    print(f"idle: {resident_megabytes()} MB, {(time.process_time() - began) / 10:.2%} CPU")


def spiral(stage):
    for size in ((1280, 640), (1920, 1080)):
        stage.open(spiral_project(), size)
        stage.train(f"spiral on 2-8-8-1 at {size[0]}x{size[1]}")


def views(stage):
    for panel in stage.studio.panels:
        if panel.area in (Area.OUTPUT, Area.DRAWER):
            stage.open(spiral_project())
            for shown in ("boundary", "lesson", panel.id):
                stage.studio.reveal(shown)
            stage.train(f"  with the {panel.title} tab", seconds=2)


def images(stage):
    stage.open(image_project())
    stage.train("784-100-10 on 60,000 rows", seconds=6)


def million(stage):
    stage.open(change_settings(propose(random_table(1_000_000, 19, 3)), **ENDLESS))
    stage.train("the proposed network on 1,000,000 x 20", seconds=6)


def edits(stage):
    studio = stage.studio
    projects = {"XOR": starter_project(), "spiral": spiral_project()}
    projects |= {"80,000 links": image_project(), "800,000 links": image_project(6_000, 1_000)}
    for title, project in projects.items():
        stage.open(project)
        unit, times = project.graph.hidden[0], {}
        for turn in range(7):
            for name, action in {
                "weight": lambda turn=turn: studio.edit("Weight", lambda p: set_weights(p, 0, turn)),
                "select": lambda unit=unit: studio.select(units=[unit]),
                "delete a unit": lambda unit=unit: studio.edit("Delete", lambda p: remove_units(p, [unit])),
                "undo": lambda: studio.actions.trigger("edit.undo"),
            }.items():
                times.setdefault(name, []).append(stage.until_repainted(action))
                stage.spin(0.05)
        print(f"until repainted, {title}:", ", ".join(f"{name} {np.median(ms):.0f} ms" for name, ms in times.items()))


def rewind(stage):
    studio, start = stage.studio, starter_project()
    stage.open(replace(start, settings=replace(start.settings, stop=StopRule.NONE, epochs=10_000_000)))
    before = resident_megabytes()
    studio.play()
    while studio.document.is_running:
        stage.spin(0.1)

    def jump(epoch):
        with studio.acting() as document:
            document.rewind(document.timeline.project_at((epoch, 0)))

    epochs = np.random.default_rng(0).integers(10_000_000, size=40).tolist()
    slowest = max(stage.until_repainted(lambda epoch=epoch: jump(epoch)) for epoch in epochs)
    print(f"10,000,000 epochs of XOR: {resident_megabytes() - before} MB more, slowest of 40 jumps {slowest:.0f} ms")


def long(stage):
    stage.open(spiral_project())
    stage.studio.play()
    stage.spin(5)
    before = resident_megabytes()
    stage.spin(600)
    print(f"ten minutes of the spiral at full speed: {resident_megabytes() - before} MB more")
