"""Sets of truth-table rows held as Python integers: bit r is row r. One operation then covers every row."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from annstudio.datasets.truth_tables import input_rows
from annstudio.model.arrays import Bools


def packed(flags: Bools) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def unpacked(rows: int, count: int) -> Bools:
    """A flag for each row of a table of `count` variables."""
    data = np.frombuffer(rows.to_bytes((2**count + 7) // 8, "little"), np.uint8)
    return np.unpackbits(data, count=2**count, bitorder="little").astype(bool)


@cache
def every_row(count: int) -> int:
    return (1 << (1 << count)) - 1


@cache
def variable_rows(count: int) -> list[int]:
    """For each variable, the rows in which it is 1."""
    return [packed(column == 1) for column in input_rows(count).T]


def halves(rows: int, count: int) -> tuple[int, int]:
    """The rows in which the first variable is 0, and those in which it is 1, as tables of the other variables."""
    return rows & every_row(count - 1), rows >> (1 << (count - 1))


@dataclass(frozen=True)
class Function:
    """A Boolean function. Rows that are neither true nor false are don't-cares."""

    variables: tuple[str, ...]
    true: int
    false: int

    @classmethod
    def of(cls, variables: tuple[str, ...], flags: Bools) -> "Function":
        return cls(variables, packed(flags), packed(~flags))

    @property
    def count(self) -> int:
        return len(self.variables)

    @property
    def negated(self) -> "Function":
        return Function(self.variables, self.false, self.true)

    @property
    def cube(self) -> "np.ndarray[tuple[int, ...], np.dtype[np.int8]]":
        """One axis per variable: 1 for true, -1 for false and 0 for a don't-care."""
        signs = unpacked(self.true, self.count).astype(np.int8) - unpacked(self.false, self.count)
        return signs.reshape((2,) * self.count)

    @property
    def text(self) -> str:
        """Its column of the truth table, with `-` for a don't-care."""
        return "".join(np.array(["0", "-", "1"])[self.cube.ravel() + 1])
