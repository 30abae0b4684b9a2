"""Compare model values part by part, since they compare by identity themselves."""

from dataclasses import fields, is_dataclass

import numpy as np


def assert_same(found, wanted, place="project"):
    if is_dataclass(wanted):
        assert type(found) is type(wanted), place
        for field in fields(wanted):
            assert_same(getattr(found, field.name), getattr(wanted, field.name), f"{place}.{field.name}")
    elif isinstance(wanted, tuple):
        assert isinstance(found, tuple), place
        for number, pair in enumerate(zip(found, wanted, strict=True)):
            assert_same(*pair, f"{place}[{number}]")
    elif isinstance(wanted, np.ndarray):
        assert (found.dtype, found.shape, found.tobytes()) == (wanted.dtype, wanted.shape, wanted.tobytes()), place
    else:
        assert found == wanted, place
