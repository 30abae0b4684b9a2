"""Decide what each column is, and whether it is an input, a target or best ignored."""

import re
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from annstudio.files.tables.cells import TRUTH, is_date
from annstudio.files.tables.options import ChoiceError, Fix, ReadOptions, find_named, quoted
from annstudio.files.tables.scan import RawColumn, are_codes
from annstudio.files.tables.values import Values, truth_of
from annstudio.model.arrays import Floats
from annstudio.model.data.table import Column, ColumnKind, Role
from annstudio.model.errors import StudioError
from annstudio.model.numbers import exact_text
from annstudio.model.progress import Progress
from annstudio.model.words import listed

_ID_NAME = re.compile(
    r"(?i:(?:.*[ _.-])?(?:id|uuid|key)|id[ _.-].*|index|idx|#|n[or]\.?|row(?:[ _.]?(?:names?|number|no\.?))?"
    r"|unnamed: 0|.*[ _.-]n[or]\.?|.*#|(?:serial|sample|case|record|sr\.?|s\.|student|roll|candidate|patient"
    r"|participant|subject|customer|employee|account|order|invoice|ticket|phone)[ _.]?(?:no\.?|num(?:ber)?|code))"
    r"|.*[a-z](?:Id|ID)"
)
_COUNTER_NAME = re.compile(
    r"X(?:\.1)?|\.\.\.1|(?i:(?:run|trial|obs|observation|experiment|sample|std)[ _.]?(?:order|n[or]|num|number)?\.?)"
)
"""Ids only if they number the rows. X is what R calls the row names of a file that it has read back."""
_TEXT_NAME = re.compile(r"(?:.*[ _])?(?:name|notes?|comments?|remarks?|description)", re.IGNORECASE)
_REMARKS_NAME = re.compile(r"\b(?:notes?|comments?|remarks?|feedback)\b", re.IGNORECASE)
_AMOUNT_NAME = re.compile(
    r"(?:.*[ _])?(?:count|total|sum|amount|quantity|qty|age|price|cost|years|days|hours|minutes)"
    r"|(?:number of|no\.? of|how many|num|n)[ _].*",
    re.IGNORECASE,
)
_DATE_NAME = re.compile(r"(?:.*[ _])?(?:date|datetime|timestamp)(?:[ _].*)?", re.IGNORECASE)
_CLASS_NAME = re.compile(r"class|label|digit|category|letter", re.IGNORECASE)
_SHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
_DIVIDERS = ("|", "||", "->", "=>", "→", ":", "=")
"""What people type between the inputs and the outputs of a truth table."""
_FEW = 12
"""As many different whole numbers as may still be the names of classes."""
_FEW_MEASURES = 3
"""As many different cells as may be names, such as 2WD and 4WD, although they look like amounts."""
_SAMPLED = 50_000
_IDS, _DATES, _FREE_TEXT, _NOTHING = "holds ids", "holds dates or times", "holds free text", "is empty"


@dataclass(frozen=True)
class Wishes:
    """The user's choices, by column position."""

    kinds: dict[int, ColumnKind]
    roles: dict[int, Role]
    names_targets: bool

    @classmethod
    def of(cls, options: ReadOptions, names: list[str]) -> "Wishes":
        kinds = {find_named(name, names): ColumnKind.CATEGORY for name in options.categorical}
        kinds |= {find_named(name, names): kind for name, kind in options.kinds}
        roles = {find_named(name, names): Role.IGNORED for name in options.ignored}
        for place in (find_named(name, names) for name in options.targets):
            if roles.setdefault(place, Role.TARGET) is Role.IGNORED:
                raise StudioError(f"Column '{names[place]}' cannot be both a target and ignored.")
        roles |= {find_named(name, names): role for name, role in options.roles}
        return cls(kinds, roles, bool(options.targets))


@dataclass
class _Draft:
    column: Column
    raw: RawColumn
    kind_is_set: bool
    role: Role | None
    unfit: str
    """Why it is no input by default."""
    has_unit: bool


def make_columns(
    raws: list[RawColumn], wishes: Wishes, options: ReadOptions, on_progress: Progress
) -> tuple[list[Column], list[str]]:
    """The columns, and notes on what was decided about them."""
    drafts, notes = [], []
    for place, raw in enumerate(raws):
        on_progress(place / len(raws))
        values = Values(raw, partial(on_progress, place / len(raws)))
        stated = None if wishes.names_targets and raw.declared.role is Role.TARGET else raw.declared.role
        role = wishes.roles.get(place, stated)
        kind = wishes.kinds.get(place, raw.declared.kind)
        column, unfit = _column(values, kind, role, options, first=place == 0)
        is_divider = len(column.levels) == 1 and column.levels[0] in _DIVIDERS
        if role or (not is_divider and (unfit != _NOTHING or raw.declared.name)):
            has_unit = column.kind is ColumnKind.NUMBER and any(number and number.unit for number in values.numbers)
            drafts.append(_Draft(column, raw, kind is not None, role, unfit, has_unit))
        notes += values.notes
    if not drafts:
        raise StudioError("Every cell is empty.")
    _choose_roles(drafts, wishes)
    notes += _settle_kinds(drafts)
    for unfit in (_IDS, _DATES, _FREE_TEXT, _NOTHING):
        if names := [f"'{d.column.name}'" for d in drafts if d.unfit == unfit and d.role is None]:
            notes.append(f"Ignored {listed(names, 6)}: {'it' if len(names) == 1 else 'each'} {unfit}.")
    return [replace(draft.column, role=draft.role or Role.IGNORED) for draft in drafts], notes


def _column(
    values: Values, kind: ColumnKind | None, role: Role | None, options: ReadOptions, *, first: bool
) -> tuple[Column, str]:
    raw = values.raw
    if kind is ColumnKind.NUMBER or (kind is None and _holds_numbers(values)):
        try:
            truth = (0.0, 1.0) if kind and not raw.declared.kind else None
            numbers = values.as_numbers(options, *_other_fixes(raw), truth=truth)
            return Column(raw.name, numbers), _unfit_numbers(raw, numbers, first=first)
        except ChoiceError:
            if role is not Role.IGNORED:
                raise
            kind = ColumnKind.TEXT
    codes, levels = values.as_levels(raw.declared.levels)
    if raw.declared.levels and kind is ColumnKind.CATEGORY and len(levels) > len(set(raw.declared.levels)):
        row = int(np.argmax(codes >= len(set(raw.declared.levels))))
        values.notes.append(f"{raw.place(row)}: {quoted(levels[int(codes[row])])} is not among the declared values.")
    unfit = "" if kind is ColumnKind.CATEGORY else _unfit_words(raw.name, codes, levels)
    if kind is ColumnKind.TEXT:
        unfit = unfit or _FREE_TEXT
    return Column(raw.name, codes, kind=ColumnKind.TEXT if unfit else ColumnKind.CATEGORY, levels=levels), unfit


def _other_fixes(raw: RawColumn) -> list[Fix]:
    name = raw.name if re.fullmatch(r"\w+", raw.name) else f'"{raw.name}"'
    ignore = Fix("Ignore the column", f"--ignore {name}", {"roles": ((raw.name, Role.IGNORED),)})
    change = {"kinds": ((raw.name, ColumnKind.CATEGORY),)}
    return [Fix("Read the column as categories", f"--categorical {name}", change), ignore]


def _holds_numbers(values: Values) -> bool:
    """Whether any words in it are slips among numbers, rather than the column's own values."""
    raw = values.raw
    if are_codes(raw.sample):
        values.notes.append(f"The digits in column '{raw.name}' have leading zeros, so they are read as names.")
        return False
    if raw.cells.mark is None and len(values.texts) > _SAMPLED and not any(t[:1].isdigit() for t in values.texts[::97]):
        return False
    if values.own_unit and len(values.texts) <= _FEW_MEASURES and not any(" " in text for text in values.texts):
        values.notes.append(
            f"Column '{raw.name}' has only a few values that end in '{values.own_unit}', so they are read as names."
        )
        return False
    if not values.words:
        has_numbers = not np.isnan(values.spelt_numbers).all()
        return has_numbers or not any(text.isalpha() and len(text) > 3 for text in values.texts)
    numbers = values.spelt_numbers[~np.isnan(values.spelt_numbers)]
    if not len(numbers):
        return False
    distinct = np.unique(numbers[:_SAMPLED])
    words, share = [values.texts[code] for code in values.words], values.word_count / (values.word_count + len(numbers))
    if set(distinct.tolist()) <= {0, 1} and all(word.lower() in TRUTH for word in words[:100]):
        return False
    whole = bool((distinct == distinct.round()).all())
    if whole and (_ID_NAME.fullmatch(raw.name) or (len(words) > _FEW and share > 0.1)):
        return False
    if 2 * sum(map(is_date, words[:100])) > len(words[:100]) and share > 0.5:
        return False
    if len(numbers) <= 2 and words[0].count(" ") >= 2:
        # Two numbers do not outweigh a sentence.
        share = 1.0
    errors = any(_SHEET_ERROR.fullmatch(word) for word in words[:100])
    words_recur = share >= 0.1 and values.word_count >= 2 * len(words)
    names_classes = whole and len(distinct) <= _FEW and words_recur
    if not errors and (names_classes or (share >= 0.5 and len(distinct) <= max(len(words), 2))):
        row, text = values.first_row(values.words)
        values.notes.append(
            f"Column '{raw.name}' mixes numbers with words such as {quoted(text)} (row {row + 1:,}), "
            "so it is not read as numbers."
        )
        return False
    return True


def _unfit_numbers(raw: RawColumn, numbers: Floats, *, first: bool) -> str:
    known = numbers[:_SAMPLED][~np.isnan(numbers[:_SAMPLED])]
    if not len(known):
        return _NOTHING if np.isnan(numbers).all() else ""
    if _DATE_NAME.fullmatch(raw.name) and known.min() > 10_000:
        return _DATES
    if len(known) < 3 or (known != known.round()).any():
        return ""
    if all(re.fullmatch(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])", exact_text(value)) for value in known[:50]):
        return _DATES
    if _COUNTER_NAME.fullmatch(raw.name) and known.min() in (0, 1) and (np.diff(np.sort(known)) == 1).all():
        return _IDS
    if _ID_NAME.fullmatch(raw.name):
        distinct = len(np.unique(known))
        return _IDS if distinct >= 0.9 * len(known) or (raw.name.lower() == "id" and distinct > 2) else ""
    if not first or raw.declared.name or len(np.unique(known)) < len(known):
        return ""
    return _IDS if raw.under_header or (len(known) >= 10 and (known[1:] == known[:-1] + 1).all()) else ""


def _unfit_words(name: str, codes: Floats, levels: tuple[str, ...]) -> str:
    count = np.count_nonzero(~np.isnan(codes))
    if not count:
        return _NOTHING
    sample = levels[:: len(levels) // 100 + 1]
    if 2 * sum(map(is_date, sample)) > len(sample):
        return _DATES
    if _REMARKS_NAME.search(name) and 2 * count < len(codes):
        return _FREE_TEXT
    hinted = _ID_NAME.fullmatch(name) or _TEXT_NAME.fullmatch(name)
    all_differ = len(levels) == count and (count >= 6 or (hinted and len(codes) >= 2))
    sentences = sum(level.count(" ") for level in sample) >= 3 * len(sample) and 3 * len(levels) > count
    if all_differ or sentences or (2 * len(levels) > count and (len(levels) > 20 or hinted)) or len(levels) > 1_000:
        return _FREE_TEXT if any(" " in level for level in sample) or _TEXT_NAME.fullmatch(name) else _IDS
    return ""


def _choose_roles(drafts: list[_Draft], wishes: Wishes) -> None:
    """The last column that can be learnt is the target, unless the user or the file names one."""
    free = [draft for draft in drafts if draft.role is None]
    if not wishes.names_targets and not any(d.raw.declared.role is Role.TARGET for d in drafts):
        fit = [d for d in drafts if d.role is not Role.IGNORED and (not d.unfit or _may_be_classes(d))]
        last = (fit or [draft for draft in free if draft.unfit != _NOTHING])[-1:]
        if last and last[0].role is None:
            last[0].role = Role.TARGET
    has_y = any(draft.column.name == "Y" and draft.role is None for draft in free)
    for draft in free:
        # Beside an input called Y, X is a coordinate, however it counts.
        if draft.role is None and (not draft.unfit or (has_y and draft.column.name == "X")):
            draft.role = Role.INPUT
    if not any(draft.role is Role.INPUT for draft in drafts):
        # A lone column of different values is what the target depends on, as in a series or a look-up table.
        for draft in free:
            if draft.role is None and draft.unfit == _IDS and len(draft.column.levels) <= 30:
                draft.role = Role.INPUT
                break


def _may_be_classes(draft: _Draft) -> bool:
    """In a tiny table, each row may well have a class of its own."""
    name = draft.column.name
    plain = not (_ID_NAME.fullmatch(name) or _TEXT_NAME.fullmatch(name) or draft.kind_is_set)
    return plain and draft.unfit == _IDS and 0 < len(draft.column.levels) <= 30


def _settle_kinds(drafts: list[_Draft]) -> list[str]:
    """The kinds that depend on the roles."""
    notes = []
    used = [draft for draft in drafts if draft.role in (Role.INPUT, Role.TARGET)]
    for draft in used:
        column = draft.column
        if column.kind is ColumnKind.TEXT:
            draft.column = replace(column, kind=ColumnKind.CATEGORY)
        elif draft.role is Role.TARGET and _may_name_classes(draft) and (classes := _as_classes(column)):
            draft.column = classes
            notes.append(
                f"The target '{column.name}' has only {len(classes.levels)} whole numbers, so they are read as classes."
                " To predict an amount, make its kind Number (in a command, --numeric)."
            )
    spelt = [draft for draft in used if draft.column.kind is ColumnKind.CATEGORY]
    if len(used) > 1 and spelt and all(map(_is_true_or_false, used)):
        for draft in spelt:
            draft.column = Column(draft.column.name, draft.column.recoded(map(truth_of, draft.column.levels)))
        notes.append("Every column is true or false, so true is read as 1 and false as 0.")
    return notes


def _is_true_or_false(draft: _Draft) -> bool:
    if draft.column.kind is ColumnKind.NUMBER:
        return draft.column.two_values == (0, 1)
    return not draft.kind_is_set and all(truth_of(level) is not None for level in draft.column.levels)


def _may_name_classes(draft: _Draft) -> bool:
    column = draft.column
    is_open = not (draft.kind_is_set or draft.has_unit or _AMOUNT_NAME.fullmatch(column.name))
    return is_open and column.kind is ColumnKind.NUMBER and not column.two_values


def _as_classes(column: Column) -> Column | None:
    """A few whole numbers, close together and each used many times, are class labels such as the digits 0 to 9."""
    known = column.known
    if not len(known) or (known != known.round()).any() or float(known.max()) - float(known.min()) > 200:
        return None
    distinct = np.flatnonzero(np.bincount((known - known.min()).astype(int))) + known.min()
    named = bool(_CLASS_NAME.fullmatch(column.name))
    few = len(distinct) <= (100 if named else _FEW) and len(known) >= (2 if named else 5) * len(distinct)
    if len(distinct) < 2 or not few or (np.ptp(distinct) >= 2 * len(distinct) and not named):
        return None
    return column.as_categories(distinct)
