"""A long run of the monkey, which counts exceptions, Qt warnings, widgets and memory.

python -m tests.benchmarks.soak [ACTIONS] [SEED]
"""

import faulthandler
import gc
import os
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from annstudio.datasets.starter import starter_project
from tests.benchmarks.memory import heap_megabytes, resident_megabytes
from tests.driver import Driver
from tests.monkey import Monkey

ROUND = 500
HUNG_SECONDS = 240


def soak(actions, seed, folder):
    faults = Counter()

    def note(summary, details=""):
        faults[summary] += 1
        if faults[summary] == 1:
            print("FAULT", summary, details, "after:", *list(monkey.trail)[-8:], sep="\n  ", flush=True)

    def note_exception(kind, error, trace):
        place = traceback.extract_tb(trace)[-1]
        note(f"{kind.__name__} at {place.filename}:{place.lineno}", "".join(traceback.format_exception(error)))

    driver = Driver()
    monkey = Monkey(driver, seed, folder)
    sys.excepthook = note_exception
    warnings.simplefilter("error", RuntimeWarning)
    qInstallMessageHandler(lambda kind, context, text: "plugin does not support" in text or note(text))
    began = time.monotonic()
    for done in range(ROUND, actions + 1, ROUND):
        faulthandler.dump_traceback_later(HUNG_SECONDS, exit=True)
        try:
            monkey.act(ROUND)
        except Exception:
            note_exception(*sys.exc_info())
        # Back to the same project, so that whatever has grown is a leak.
        driver.studio.open(starter_project())
        driver.settle()
        gc.collect()
        if done % (10 * ROUND) == 0 or done == ROUND:
            widgets, threads = len(QApplication.allWidgets()), threading.active_count()
            sizes = f"{resident_megabytes()} MB resident, {heap_megabytes()} MB of heap"
            sizes += f", {widgets} widgets, {threads} threads"
            print(f"{done:,} actions, {time.monotonic() - began:.0f} s: {sizes}, {faults.total()} faults", flush=True)
    driver.close()
    return faults.total()


if __name__ == "__main__":
    faulthandler.enable()
    gc.disable()
    application = QApplication([])
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as files:
        os.environ["ANNSTUDIO_HOME"] = home
        count, chosen_seed = (int(word) for word in [*sys.argv[1:], *("100000", "0")[len(sys.argv) - 1 :]])
        sys.exit(bool(soak(count, chosen_seed, Path(files))))
