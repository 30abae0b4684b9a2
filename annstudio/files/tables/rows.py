"""Decide which rows below the header are data, and keep count of those that are not."""

import re
from collections import defaultdict
from collections.abc import Sequence

from annstudio.files.tables.cells import clean, is_word, read_number
from annstudio.files.tables.layout import Layout, filled, is_comment
from annstudio.files.tables.options import ChoiceError, Fix, ReadOptions, quoted
from annstudio.files.tables.source import Row, Source, is_blank
from annstudio.model.words import counted, listed

TOTAL = re.compile(
    r"(?:grand |sub)?(?:(?P<sure>totals?|sums?|summe|gesamt)|(?P<likely>means?|averages?|avg|median|std|st\.? ?dev)"
    r"|min|max|count)(?:\W*| \(.*\)| of .*)",
    re.IGNORECASE,
)
_MOST_FOOTERS = 10


class RowFilter:
    def __init__(self, source: Source, layout: Layout, numeric: Sequence[bool], options: ReadOptions) -> None:
        self._source, self._layout, self._numeric, self._options = source, layout, numeric, options
        self._width = len(layout.columns)
        self._left_out: dict[str, list[int]] = defaultdict(list)
        self._blanks: list[int] = []
        self._footers: list[str] = []
        self._kept = 0
        self._header = layout.header if layout.header and any(map(is_word, layout.header)) else None

    def count_kept(self, count: int) -> None:
        self._kept += count
        if count and self._blanks:
            # Empty lines at the very end are no rows, so they are only counted once a row follows.
            self._left_out["empty row"] += self._blanks
            self._blanks = []

    def data_rows(self, rows: list[Row], *, last: bool) -> list[Row]:
        """The rows of data among these, each as wide as the table."""
        rows = [row for row in rows if row[0] >= self._layout.first_line]
        if last and not self._source.declared:
            rows = self._without_footers(rows)
        kept, width, header = [], self._width, self._header
        for line, cells in rows:
            if is_blank(cells):
                self._blanks.append(line)
            elif not self._source.declared and is_comment(cells, width):
                self._left_out["comment"].append(line)
            elif header and clean(cells[0]) == header[0] and [clean(cell) for cell in cells] == header:
                self._left_out["repeated header"].append(line)
            elif len(cells) == width or self._fit(line, cells):
                kept.append((line, cells if len(cells) == width else [*cells, *[""] * width][:width]))
                self.count_kept(1)
        return kept

    def notes(self) -> list[str]:
        word = self._source.line_word
        notes = []
        for reason, lines in self._left_out.items():
            shown = listed([f"{line:,}" for line in lines[:4]] + [""] * (len(lines) - 4))
            notes.append(f"Left out {counted(len(lines), reason)}: {word}{'s' if len(lines) > 1 else ''} {shown}.")
        return notes + self._footers

    def _fit(self, line: int, cells: list[str]) -> bool:
        """Whether a row of another width differs only by empty cells at its end."""
        columns, sample = self._layout.columns, self._layout.sample
        if len(cells) > self._width and is_blank(cells[self._width :]):
            return True
        absent = range(len(cells), self._width)
        if absent and not any(columns[p].name or any(p < len(row) and row[p] for row in sample) for p in absent):
            return True
        if self._options.skip_ragged:
            self._left_out["ragged row"].append(line)
            return False
        if absent:
            cause = f"it ends before column '{columns[len(cells)].name or f'col {len(cells) + 1}'}'"
        else:
            cause = f"{quoted(cells[self._width])} would be column {self._width + 1}, so a cell may hold the separator"
        raise ChoiceError(
            f"{place_of_row(self._source, self._kept, line)} has {counted(len(cells), 'cell')}, "
            f"but the table has {counted(self._width, 'column')}: {cause}.",
            Fix("Leave out such rows", "--skip-ragged", {"skip_ragged": True}),
        )

    def _without_footers(self, rows: list[Row]) -> list[Row]:
        places = [place for place, (_, cells) in enumerate(rows) if not is_blank(cells)]
        end = len(rows)
        for place in reversed(places[1:][-_MOST_FOOTERS:]):
            line, cells = rows[place]
            apart = is_blank(rows[place - 1][1]) and not (len(places) > 2 and places[1] - places[0] > 1)
            if not (reason := self._footer_kind([clean(cell) for cell in cells], rows[:place], apart=apart)):
                break
            shown = quoted(" ".join(cells))
            self._footers.insert(0, f"Left out {self._source.line_word} {line:,}, {reason}: {shown}.")
            end = place
        return rows[:end]

    def _footer_kind(self, cells: list[str], above: list[Row], *, apart: bool) -> str:
        if is_comment(cells, self._width):
            return "a comment"
        place = next((p for p, cell in enumerate(cells) if cell), 0)
        place = next((p for p, cell in enumerate(cells) if is_word(cell) and TOTAL.fullmatch(cell)), place)
        label = cells[place]
        if not is_word(label) or any(place < len(other) and clean(other[place]) == label for _, other in above):
            return ""
        if (total := TOTAL.fullmatch(label)) and any(self._numeric) and sum(map(is_word, cells)) == 1:
            # Among words, Max is more likely a name, and average a class.
            among_numbers = place < self._width and self._numeric[place]
            if among_numbers or total["sure"] or (total["likely"] and place == 0):
                return "a row of totals"
        has_number = any(number and read_number(cell) for number, cell in zip(self._numeric, cells, strict=False))
        sentence = " " in label or label.endswith(":")
        if filled(cells) == 1 and self._width > 1:
            remark = sentence or apart or (len(cells) == 1 and self._numeric[0]) or not label[0].isalnum()
        elif self._width == 1:
            remark = self._numeric[0] and " " in label
        else:
            narrow = len(cells) != self._width or filled(cells) < self._width
            lacks_numbers = not has_number and (apart or sentence)
            remark = narrow and (":" in label or lacks_numbers or (apart and self._numeric[0]))
        return "a remark below the table" if remark else ""


def place_of_row(source: Source, row: int, line: int) -> str:
    """`Row 4 (line 5)`, for a row counted from 0."""
    return f"Row {row + 1:,}" + (f" ({source.line_word} {line:,})" if line != row + 1 else "")
