"""How long work reports its progress and learns that it has been cancelled."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], None]
"""Call it often with the fraction done. It raises `CancelledError` when the work is no longer wanted."""


class CancelledError(Exception):
    pass


def silent(fraction: float) -> None:
    """The report for work that nobody watches."""
