"""The Surface and Damage tabs and the Doctor, by size. Run: python -m tests.benchmarks.landscape"""

import gc
import os
import sys
import tempfile
import time
from itertools import pairwise

import numpy as np
from PySide6.QtWidgets import QApplication

from annstudio.analysis.diagnosis.doctor import examine
from annstudio.analysis.scores.damage import Harm, decline
from annstudio.datasets.starter import starter_project
from annstudio.document.pace import Pace
from annstudio.engine.trainer import train
from annstudio.model.data.table import Column, Role, table_of
from annstudio.model.edits.training import change_settings
from annstudio.model.network.activations import Activation
from annstudio.model.network.build import Architecture, new_project
from annstudio.model.progress import silent
from annstudio.model.settings import Settings, StopRule
from annstudio.ui.app.startup import SWITCH_SECONDS
from annstudio.ui.surface.atlas import Request, draw_up
from tests.driver import Driver

SECONDS = 2.0


def network(rows, inputs, hidden):
    cells = np.random.default_rng(0).normal(size=(inputs, rows))
    columns = [Column(f"x{n}", values) for n, values in enumerate(cells)]
    table = table_of(*columns, Column("y", 1.0 * (cells[0] + cells[1] ** 2 > 1), Role.TARGET))
    return new_project(table, Architecture(hidden, Activation.TANH), Settings(rate=0.05, batch=32, init_range=None))


def seconds(work, *arguments):
    began = time.thread_time()
    work(*arguments)
    return f"{time.thread_time() - began:.2f} s"


def frames(app, project, pace, *clicks):
    """Frames a second, and the longest gap between two."""
    app.studio.open(change_settings(project, stop=StopRule.NONE, epochs=10**9))
    for name in clicks:
        app.click(name)
    app.wait_for_rest()
    app.studio.document.pace = pace
    times, timer = [], app.studio._frames

    def note():
        times.append(time.monotonic())

    timer.timeout.connect(note)
    app.studio.play()
    app.wait_until(lambda: times and times[-1] - times[0] > SECONDS)
    app.studio.pause()
    timer.timeout.disconnect(note)
    app.wait_for_rest()
    return f"{len(times) / SECONDS:.0f}/s ({1000 * max(b - a for a, b in pairwise(times)):.0f} ms)"


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["ANNSTUDIO_HOME"] = tempfile.mkdtemp()
    application = QApplication([])
    gc.disable()
    sys.setswitchinterval(SWITCH_SECONDS)
    for name, project in {
        "XOR": starter_project(),
        "2-8-8-1, 500 rows": network(500, 2, (8, 8)),
        "64-64-1, 100,000 rows": network(100_000, 64, (64,)),
        "784-100-1, 20,000 rows": network(20_000, 784, (100,)),
        "1000-900-1, 2,000 rows": network(2_000, 1000, (900,)),
    }.items():
        healthy = train(change_settings(project, epochs=3 if project.table.row_count > 500 else 500))
        ill = train(change_settings(project, epochs=3, rate=1e-9))
        print(name, "\n  surface", seconds(draw_up, Request(healthy, (0, 1), (), False), None, silent), end=", ")
        print("damage", seconds(decline, healthy, Harm.LINKS), end=", ")
        print("doctor", seconds(examine, healthy), "healthy and", seconds(examine, ill), "ill")
        app = Driver()
        for view, *clicks in (
            ("boundary", "tab.boundary"),
            ("map and damage", "tab.surface", "tab.damage"),
            ("fitted, 3D", "surface.fit", "surface.solid"),
        ):
            print(f"  {view}: {frames(app, project, Pace.FULL, *clicks)}", end="", flush=True)
        print()
        app.close()
    application.quit()


if __name__ == "__main__":
    main()
