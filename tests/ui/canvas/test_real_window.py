"""A drag made by the X server's own pointer, outside Qt."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def ask(window):
    print(file=window.stdin, flush=True)
    return json.loads(window.stdout.readline())


def test_a_unit_is_dragged_from_the_palette_into_a_layer():
    with running("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x800x24") as server:
        env = os.environ | {"DISPLAY": f":{int(server.stdout.readline())}", "QT_QPA_PLATFORM": "xcb"}
        root = Path(__file__).parents[3]
        with running(sys.executable, "-m", "tests.ui.canvas.real_window", env=env, cwd=root) as window:
            before = ask(window)
            assert before["platform"] == "xcb"
            (x, y), (to_x, to_y) = before["points"]["palette"], before["points"]["h3"]
            moves = " ".join(f"mousemove {x + (to_x - x) * n // 5} {y + (to_y - y) * n // 5}" for n in range(1, 6))
            subprocess.run(f"xdotool mousemove {x} {y} mousedown 1 {moves} mouseup 1".split(), env=env, check=True)
            deadline = time.monotonic() + 30
            while "h5" not in (after := ask(window))["points"]:
                assert time.monotonic() < deadline, "the unit never arrived"
    assert [link for link in after["links"] if link not in before["links"]] == [["A", "h5"], ["B", "h5"], ["h5", "y"]]
