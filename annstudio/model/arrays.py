"""The array types that model values hold. By convention nobody writes to an array once it is in a value."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.uint8]


def no_floats() -> Floats:
    return np.zeros(0)


def no_ints() -> Ints:
    return np.zeros(0, np.int64)


def no_bools() -> Bools:
    return np.zeros(0, np.bool_)
