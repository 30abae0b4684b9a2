"""Errors whose text is written for the user: what happened, where, and what to try."""

from collections.abc import Iterable


class StudioError(Exception):
    """Bad input or a refused edit. Shown as it is, without a traceback."""


class LimitError(StudioError):
    """Something is larger than a stated limit."""


class LinkError(StudioError):
    """A link that the network cannot have."""


class NotReadyError(StudioError):
    """The project cannot be trained as it stands. `units` are the ones to point at."""

    def __init__(self, message: str, units: Iterable[int] = ()) -> None:
        super().__init__(message)
        self.units = tuple(int(unit) for unit in units)
