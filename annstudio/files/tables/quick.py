"""Hand a run of plain lines to numpy, which reads them several times faster than Python can."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

GAPS = {"": "nAN", "?": "naN", "NA": "nAn"}
"""The usual empty cells, each with a spelling of NaN that numpy takes and that can be turned back in text columns."""
_GAPS_BACK = {spelling: gap for gap, spelling in GAPS.items()}


def quick_records(
    lines: list[str], separator: str | None, quote: str, numeric: Sequence[bool], decimal: str
) -> NDArray[Any] | None:
    """A record per line, or None. No separator means any spaces."""
    swap = decimal == ","
    if swap and separator in (",", "."):
        return None
    text = _swap_marks("".join(lines)) if swap else "".join(lines)
    if text.count(quote) % 2:
        return None
    fields = [(f"f{place}", float if number else object) for place, number in enumerate(numeric)]

    def load(source: list[str]) -> NDArray[Any] | None:
        try:
            records = np.loadtxt(source, fields, comments=None, delimiter=separator, quotechar=quote, ndmin=1)
        except ValueError:
            return None
        return records if len(records) == len(lines) else None

    records = load(text.splitlines() if swap else lines)
    fill = records is None and separator is not None and quote not in text
    if fill and separator:
        records = load(_fill_gaps(text, separator))
    if records is not None and (swap or fill):
        for name in (name for name, kind in fields if kind is object):
            cells = records[name].tolist()
            restored = {cell: _GAPS_BACK.get(cell, _swap_marks(cell) if swap else cell) for cell in set(cells)}
            records[name] = list(map(restored.__getitem__, cells))
    return records


def _swap_marks(text: str) -> str:
    return text.replace(".", "\uffff").replace(",", ".").replace("\uffff", ",")


def _fill_gaps(text: str, separator: str) -> list[str]:
    # With a separator at both ends of each line, the first and last cells need no care of their own.
    text = separator + f"{separator}\n{separator}".join(text.splitlines()) + separator
    for gap, spelling in GAPS.items():
        if gap[:1] in text:
            old, new = separator + gap + separator, separator + spelling + separator
            text = text.replace(old, new).replace(old, new)
    return [line[1:-1] for line in text.split("\n")]
