"""Turn a column's cells into numbers or into levels."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from annstudio.files.tables.cells import (
    EMPTY,
    TRUTH,
    Number,
    clean,
    is_code,
    is_empty_number,
    read_measure,
    read_number,
    unit_key,
)
from annstudio.files.tables.gather import PLAIN
from annstudio.files.tables.options import ChoiceError, Fix, ReadOptions, name_key, quoted
from annstudio.files.tables.scan import RawColumn
from annstudio.model.arrays import Floats
from annstudio.model.numbers import exact_text
from annstudio.model.words import counted, listed

WORDS_AS_EMPTY = Fix("Read such cells as empty", "--words-as-empty", {"words_as_empty": True})
_MOST_SORTED = 20_000
_MOST_CASE_SLIPS = 8
_UNIT_EVIDENCE = 200
_UNIT_SHARE = 0.8
_MULTIPLIERS = frozenset({"k", "m", "bn", "thousand", "million", "billion"})

T = TypeVar("T")


class Values:
    """What a column holds. Each different spelling is looked at once, however many rows have it."""

    def __init__(self, raw: RawColumn, tick: Callable[[], None]) -> None:
        self.raw, self.notes, self._tick = raw, list[str](), tick
        self.texts = [clean(spelling) for spelling in self._ticking(list(raw.cells.spellings))]
        codes = raw.cells.codes
        self.counts = [] if codes is None else np.bincount(codes + 1, minlength=len(self.texts) + 1)[1:].tolist()

    @cached_property
    def numbers(self) -> list[Number | None]:
        return [self._number(text, self.raw.decimal or ".") for text in self._ticking(self.texts)]

    @cached_property
    def own_unit(self) -> str:
        """The word that follows the number in nearly every cell, where `read_number` does not know it for a unit."""
        units: Counter[str] = Counter()
        unknown: dict[str, str] = {}
        for text, count in zip(self.texts[:_UNIT_EVIDENCE], self.counts, strict=False):
            if not is_empty_number(text):
                measure = read_measure(text)
                units[key := unit_key(measure.unit) if measure else ""] += count
                if measure and not read_number(text):
                    unknown.setdefault(key, measure.unit)
        if not unknown:
            return ""
        units[""] += int(np.count_nonzero(~np.isnan(self.raw.cells.values)))
        key = max(unknown, key=units.__getitem__)
        # A bare 800 among 50k and 60k is not 800k.
        share = 1.0 if key.lower() in _MULTIPLIERS else _UNIT_SHARE
        return unknown[key] if units[key] >= share * units.total() else ""

    def _number(self, text: str, decimal: str) -> Number | None:
        if self.own_unit and (measure := read_measure(text, decimal)):
            same = unit_key(measure.unit) == unit_key(self.own_unit)
            return measure._replace(unit=self.own_unit) if same else measure
        return read_number(text, decimal)

    @cached_property
    def words(self) -> list[int]:
        """The spellings that are neither numbers nor empty."""
        texts, numbers = self.texts, self.numbers
        return [c for c in self._ticking(range(len(texts))) if not numbers[c] and not is_empty_number(texts[c])]

    @cached_property
    def word_count(self) -> int:
        return sum(self.counts[code] for code in self.words)

    @cached_property
    def spelt_numbers(self) -> Floats:
        """Every cell that is a number; NaN elsewhere."""
        return self._filled([number.value if number else math.nan for number in self.numbers])

    def first_row(self, codes: Sequence[int]) -> tuple[int, str]:
        """The first row with one of these spellings, and its text. Spellings are numbered in order of appearance."""
        return int(np.argmax(self.raw.cells.codes == min(codes))), self.texts[min(codes)]

    def as_numbers(self, options: ReadOptions, *other_fixes: Fix, truth: tuple[float, float] | None = None) -> Floats:
        """`truth` gives the numbers that false and true stand for, where they may appear."""
        self._check_decimal_mark()
        truths = {c: truth[TRUTH[key]] for c in self.words if (key := self.texts[c].lower()) in TRUTH} if truth else {}
        strays = sorted([code for code in self.words if code not in truths] + self._odd_units())
        if strays:
            row, text = self.first_row(strays)
            total = sum(self.counts[code] for code in strays)
            if not options.words_as_empty:
                cause = "is not in the same unit as the other cells" if self.numbers[strays[0]] else "is not a number"
                more = f" The column has {total:,} such cells." if total > 1 else ""
                raise ChoiceError(f"{self.raw.place(row)}: {quoted(text)} {cause}.{more}", WORDS_AS_EMPTY, *other_fixes)
            self.notes.append(f"{self.raw.place(row)}: read {quoted(text)} as empty ({counted(total, 'such cell')}).")
        if not strays and not truths:
            return self.spelt_numbers
        changed = truths | dict.fromkeys(strays, math.nan)
        return self._filled([changed.get(c, n.value if n else math.nan) for c, n in enumerate(self.numbers)])

    def as_levels(self, known: Sequence[str] = ()) -> tuple[Floats, tuple[str, ...]]:
        """The `known` levels keep their places, and take in their other spellings. New ones follow, in order."""
        plain = self.raw.cells.values
        is_plain = ~np.isnan(plain)
        distinct, positions = np.unique(plain[is_plain], return_inverse=True)
        texts = self.texts + [exact_text(value) for value in self._ticking(distinct.tolist())]
        names = self._level_names(texts, self.counts + np.bincount(positions).tolist(), known)
        places = {level: float(place) for place, level in enumerate(known)}
        fresh = names
        if len(names) <= _MOST_SORTED:
            fresh = _in_order([name for name in dict.fromkeys(names) if name and name not in places])
        for name in filter(None, self._ticking(fresh)):
            places.setdefault(name, float(len(places)))
        codes = [places.get(name, math.nan) for name in self._ticking(names)]
        values = self._filled(codes[: len(self.texts)]).copy()
        values[is_plain] = np.array(codes[len(self.texts) :])[positions]
        return values, tuple(places)

    def _level_names(self, texts: list[str], counts: list[int], known: Sequence[str]) -> list[str]:
        """The level of each spelling; nothing for an empty cell."""
        exact = set(known)
        if len(texts) > _MOST_SORTED:
            return [text if text not in EMPTY or text in exact else "" for text in self._ticking(texts)]
        present = [text for text in texts if text not in EMPTY or text in exact]
        only_numbers = all(is_empty_number(text) or read_number(text) for text in present)
        if only_numbers and any(map(read_number, present)):
            present = [text for text in present if text in exact or not is_empty_number(text)]
        truthful = all(truth_of(text) is not None for text in known or present)
        cased = not known and _case_matters(present)

        def key(text: str) -> object:
            if truthful and (truth := truth_of(text)) is not None:
                return float(truth)
            if (known or not is_code(text)) and (value := self._bare_number(text)) is not None:
                return value
            return text if cased and len(text) <= 2 else name_key(text).removesuffix(".")

        totals: Counter[str] = Counter()
        for text, count in zip(texts, counts, strict=True):
            totals[text] += count
        chosen = {key(level): level for level in reversed(known)}
        for text in sorted(set(present), key=lambda text: (-totals[text], text)):
            # `1.0` and `1,0` are the level `1`.
            value = None if is_code(text) else self._bare_number(text)
            chosen.setdefault(key(text), text if value is None else exact_text(value))
        names = {text: text if text in exact else chosen[key(text)] for text in self._ticking(present)}
        merged = [f"{quoted(t)} as {quoted(name)}" for t, name in names.items() if t != name and not read_number(t)]
        if merged:
            self.notes.append(f"In column '{self.raw.name}', read {listed(merged)}.")
        return [names.get(text, "") for text in texts]

    def _bare_number(self, text: str) -> float | None:
        number = read_number(text, self.raw.decimal or ".")
        return number.value if number and not number.unit and abs(number.value) < 1e15 else None

    def _ticking(self, items: Sequence[T]) -> Iterator[T]:
        """Keeps a long loop over spellings open to Cancel."""
        for start in range(0, len(items), 5_000):
            self._tick()
            yield from items[start : start + 5_000]

    def _filled(self, by_spelling: list[float]) -> Floats:
        cells = self.raw.cells
        if cells.codes is None:
            return cells.values
        return np.where(cells.codes == PLAIN, cells.values, np.array([*by_spelling, math.nan])[cells.codes])

    def _odd_units(self) -> list[int]:
        """Numbers in another unit than most. A bare 50 can go with $20, but not with 20%."""
        units: Counter[str] = Counter()
        for number, count in zip(self.numbers, self.counts, strict=True):
            if number and number.unit:
                units[number.unit] += count
        if not units:
            return []
        unit = units.most_common(1)[0][0]
        if unit == "%" and (np.abs(self.raw.cells.values) > 1).any():
            unit = ""
        else:
            how = "as fractions, so that 50% is 0.5" if unit == "%" else f"without their '{unit}'"
            self.notes.append(f"Read the numbers in column '{self.raw.name}' {how}.")
        return [code for code, number in enumerate(self.numbers) if number and number.unit not in ("", unit)]

    def _check_decimal_mark(self) -> None:
        """Nothing in the file says whether 1,234 is above a thousand or below two."""
        if self.raw.decimal:
            return
        commas = [c for c, number in enumerate(self.numbers) if number and number.doubtful and "," in self.texts[c]]
        doubtful = [self.first_row(commas)] if commas else []
        if not doubtful and self.raw.source.separator == ";":
            thousandths = self.spelt_numbers.clip(-1e15, 1e15) * 1000
            if not (np.abs(thousandths - thousandths.round()) > 1e-6).any():
                doubtful = [(row, t) for row, t in enumerate(self.raw.sample) if (n := read_number(t)) and n.doubtful]
        if doubtful:
            row, text = doubtful[0]
            readings = [(exact_text(n.value), mark) for mark in ".," if (n := self._number(text, mark))]
            raise ChoiceError(
                f"{self.raw.place(min(row, len(self.raw.lines) - 1))}: {quoted(text)} could be "
                f"{readings[0][0]} or {readings[1][0]}, depending on the decimal mark.",
                *(
                    Fix(f"Read it as {value}", f"--decimal {'point' if mark == '.' else 'comma'}", {"decimal": mark})
                    for value, mark in readings
                ),
            )


def truth_of(text: str) -> int | None:
    return {"0": 0, "1": 1, "0.0": 0, "1.0": 1}.get(text, TRUTH.get(text.lower()))


def _case_matters(texts: list[str]) -> bool:
    """As in the genotypes Aa and aa, or an alphabet in both cases; not in M, F, m and f."""
    codes = {text for text in texts if len(text) <= 2}
    alleles = any(len(code) == 2 and code[0] != code[1] == code[0].swapcase() for code in codes)
    return alleles or len(codes) - len({code.casefold() for code in codes}) > _MOST_CASE_SLIPS


def _in_order(levels: list[str]) -> list[str]:
    """False before true, numbers by size, then words by alphabet with any numbers inside them by size."""
    if all(truth_of(level) is not None for level in levels):
        return sorted(levels, key=lambda level: truth_of(level) or 0)

    def key(level: str) -> tuple[float, list[str], str]:
        number = read_number(level)
        parts = [part.rjust(20, "0") if part.isdigit() else part for part in re.split(r"(\d+)", level.casefold())]
        return number.value if number else math.inf, parts, level

    return sorted(levels, key=key)
