"""For a long soak, see tests/benchmarks/soak.py."""

import pytest

from tests.monkey import Monkey


@pytest.mark.parametrize("seed", [1, 2])
def test_random_use_of_the_window_raises_nothing_and_keeps_the_project_whole(app, seed, tmp_path):
    monkey = Monkey(app, seed, tmp_path)
    try:
        monkey.act(300)
    finally:
        print(*monkey.trail, sep="\n")
    assert len(monkey.trail) == monkey.trail.maxlen
