"""Time the loading of large tables: python tests/benchmarks/loading.py [ROWS] [KIND...]

Each is read in a process of its own, on a thread, while the main thread measures how long it is kept waiting.
"""

import resource
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

from annstudio.files.tables.read import read_table
from annstudio.files.tables.write import table_pieces

KINDS = ("numbers", "full precision", "categories", "gaps", "decimal commas", "ids")
BLOCK = 10_000


def write_sample(path, kind, rows):
    random = np.random.default_rng(0)
    cells = np.char.mod("%.17g" if kind == "full precision" else "%.6g", random.normal(size=(BLOCK, 20))).astype(object)
    if kind == "categories":
        cells[:, ::4] = random.choice(["red", "green", "dark blue"], (BLOCK, 5))
    if kind == "gaps":
        cells[random.random(cells.shape) < 0.05] = ""
    lines = [",".join(row) + "\n" for row in [[f"x{n}" for n in range(20)], *cells]]
    if kind == "decimal commas":
        lines = [line.replace(",", ";").replace(".", ",") for line in lines]
    with path.open("w") as stream:
        stream.write(lines[0])
        for row in range(rows):
            line = lines[1 + row % BLOCK]
            stream.write(f"case-{row}{line[line.index(',') :]}" if kind == "ids" else line)


def measure(path):
    # As in the window.
    sys.setswitchinterval(0.0005)
    reports, readings, waits = [0.0], [], []
    worker = threading.Thread(
        target=lambda: readings.append(read_table(path, on_progress=lambda _: reports.append(time.thread_time())))
    )
    start, start_cpu = time.perf_counter(), time.process_time()
    worker.start()
    while worker.is_alive():
        before = time.process_time()
        time.sleep(0.002)
        waits.append(time.process_time() - before)
    seconds, cpu = time.perf_counter() - start, time.process_time() - start_cpu
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    start_cpu = time.process_time()
    sum(map(len, table_pieces(readings[0].table)))
    print(
        f"{seconds:5.2f} s ({cpu:.2f} s CPU), {megabytes:4.0f} MB, longest hold {max(waits) * 1000:3.0f} ms, "
        f"longest without a Cancel check {np.diff(reports).max() * 1000:3.0f} ms, "
        f"written as CSV in {time.process_time() - start_cpu:.1f} s"
    )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(sys.argv[2])
    else:
        with tempfile.TemporaryDirectory() as folder:
            for rows in map(int, sys.argv[1:2] or (100_000, 1_000_000)):
                for kind in sys.argv[2:] or KINDS:
                    write_sample(Path(folder, "table.csv"), kind, rows)
                    print(f"{rows:>9,} x 20 {kind:<15}", end="", flush=True)
                    subprocess.run([sys.executable, __file__, "--measure", Path(folder, "table.csv")], check=True)
