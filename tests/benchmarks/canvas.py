"""How long the canvas takes, in CPU milliseconds. Run: python -m tests.benchmarks.canvas"""

import gc
import os
import tempfile
import time
from dataclasses import replace
from statistics import median

import numpy as np
from PySide6.QtWidgets import QApplication

from annstudio.model.data.table import Column, ColumnKind, Role, table_of
from annstudio.model.edits.layers import resize_layer
from annstudio.model.edits.properties import set_weights
from annstudio.model.network.activations import Activation
from annstudio.model.network.build import Architecture, new_project
from annstudio.model.settings import Settings
from tests.driver import Driver

ROWS = 50


def network(inputs, hidden, outputs):
    random = np.random.default_rng(0)
    columns = [Column(f"x{n + 1}", random.random(ROWS)) for n in range(inputs)]
    levels = tuple(map(str, range(max(outputs, 2))))
    target = Column("y", np.arange(ROWS) % float(len(levels)), Role.TARGET, ColumnKind.CATEGORY, levels)
    settings = Settings(init_range=2.0 if inputs == 2 else None)
    return new_project(table_of(*columns, target), Architecture(hidden, Activation.TANH), settings)


def milliseconds(work, repeats):
    times = []
    for turn in range(repeats):
        began = time.thread_time()
        work(turn)
        times.append(1000 * (time.thread_time() - began))
    return median(times)


def live_frame(app):
    """The canvas alone, as in training: new weights, new pictures, one paint."""
    canvas, project = app.find("canvas"), app.project

    def draw(turn):
        app.studio._project = replace(project, weights=project.weights * (1 + turn / 1000))
        canvas.refresh()
        canvas.repaint()

    cost = milliseconds(draw, 60 if project.graph.link_count < 10_000 else 5)
    app.studio.sync()
    return cost


def whole_window(app, repeats):
    """From the command until every panel is painted."""
    studio = app.studio

    def timed(command):
        return milliseconds(lambda turn: (command(turn), app.settle()), repeats)

    def grow(turn):
        studio.edit("Grow", lambda project: resize_layer(project, 1, len(project.graph.layers[1]) - 1))

    return {
        "weight": timed(lambda turn: studio.edit("Weight", lambda project: set_weights(project, 0, turn))),
        "select": timed(lambda turn: studio.select(units=[] if turn % 2 else studio.project.graph.layers[1])),
        "minus": timed(grow),
        "undo": timed(lambda turn: studio.trigger("edit.undo")),
    }


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["ANNSTUDIO_HOME"] = tempfile.mkdtemp()
    application = QApplication([])
    gc.disable()
    for size in ((1280, 640), (1920, 1080)):
        app = Driver(size)
        shapes = [(2, (4,), 1), (2, (8, 8), 1), (16, (16, 16, 16), 10), (784, (100,), 10), (3786, (260, 40), 10)]
        for inputs, hidden, outputs in shapes if size[0] == 1280 else shapes[:2]:
            app.studio.open(network(inputs, hidden, outputs))
            app.wait_for_rest()
            figures = {"frame": live_frame(app), **whole_window(app, 3)}
            name = "-".join(map(str, (inputs, *hidden, outputs)))
            print(f"{size[0]}x{size[1]} {name:16}", *(f"{what} {cost:6.1f} " for what, cost in figures.items()))
        app.close()
    application.quit()


if __name__ == "__main__":
    main()
