import time

import pytest

from annstudio.document.stopwatch import stopwatch


@pytest.mark.parametrize(
    ("busy", "clock", "cost"),
    [(0.015625, 0.0001, 0.0001), (0.002, 0.5, 0.002)],
    ids=["a coarse tick falls in brief work", "the thread waits for others"],
)
def test_only_the_work_is_counted(monkeypatch, busy, clock, cost):
    with monkeypatch.context() as patch:
        patch.setattr(time, "thread_time", iter([0, busy]).__next__)
        patch.setattr(time, "perf_counter", iter([0, clock]).__next__)
        assert stopwatch()() == cost
