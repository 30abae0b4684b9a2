"""What can go wrong with a formula."""

from annstudio.model.errors import LimitError, StudioError


class FormulaError(StudioError):
    """A typo. `start` and `end` are the characters to mark, counted from 0."""

    def __init__(self, cause: str, start: int, end: int) -> None:
        super().__init__(f"At position {start + 1} of the formula: {cause}")
        self.cause, self.start, self.end = cause, start, end


class NormalFormTooLargeError(LimitError):
    """The CNF or DNF would pass the limit on units. Gate by gate may not."""
