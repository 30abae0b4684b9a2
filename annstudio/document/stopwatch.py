"""How long a piece of work kept its thread busy."""

import time
from collections.abc import Callable


def stopwatch() -> Callable[[], float]:
    """Starts now; call the result to read it. Time spent waiting for other threads is left out."""
    busy, clock = time.thread_time(), time.perf_counter()
    # Windows charges a whole 16 ms tick to whatever is running when it falls, so the clock is the upper bound.
    return lambda: min(time.thread_time() - busy, time.perf_counter() - clock)
