"""How fast a run is shown. XOR trains in under a millisecond, so left alone there would be nothing to see."""

from enum import Enum

# With these, 200 epochs last about 3.5 s and 10,000 about 8 s.
WATCH_GROWTH = 0.9
WATCH_HEAD_START = 9.5


class Pace(Enum):
    ONE_ROW = "1 row/s"
    TEN_ROWS = "10 rows/s"
    TEN_EPOCHS = "10 epochs/s"
    HUNDRED_EPOCHS = "100 epochs/s"
    WATCH = "Watch"
    FULL = "Full speed"

    @property
    def counts_rows(self) -> bool:
        return self in (Pace.ONE_ROW, Pace.TEN_ROWS)

    def per_second(self, epoch: int) -> float:
        """Rows or epochs. Full speed has no rate."""
        steady = {Pace.ONE_ROW: 1.0, Pace.TEN_ROWS: 10.0, Pace.TEN_EPOCHS: 10.0, Pace.HUNDRED_EPOCHS: 100.0}
        return steady.get(self, WATCH_GROWTH * (epoch + WATCH_HEAD_START))
