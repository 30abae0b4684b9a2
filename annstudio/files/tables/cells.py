"""What one cell's text means: nothing, a number, a truth value or a date, however people spell them."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

EMPTY = frozenset(
    {"", "?", "NA", "na", "N/A", "n/a", "N/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null", "\\N"}
)
"""Empty in any column."""
NO_NUMBER = frozenset(
    {"-", "--", "---", "–", "—", "−", ".", "..", "none", "nil", "missing", "n.a.", "n.a", "-nan", "+nan"}
    | {text.lower() for text in EMPTY}
)
"""Empty among numbers, in any letter case. Among words, `none` and `-` are categories like any other."""
TRUTH = {"false": 0, "f": 0, "no": 0, "n": 0, "true": 1, "t": 1, "yes": 1, "y": 1}
FORMULA_START = re.compile(r"'*[=+\-@\t\r]")
"""Text that a spreadsheet would run, unless it is given a leading apostrophe."""

_CURRENCY = r"(?:US|R|A|C)?[$€£¥₹₩₽₺₪¢]|USD|EUR|GBP|CHF|kr\.?|zł"
UNIT = r"%|°[CF]?|[kcmµ]?m[²³23]?|[km]?g|m?[lLs]|min|h|lbs?|oz|ft|km/h|m/s|mph|k?Hz|k?W|m?[VA]"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?)\s?(?P<before>{_CURRENCY})?\s?(?P<late_sign>[-+]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.]?)(?P<power>[eE][-+]?[0-9]+)?"
    rf"(?:\s?(?P<after>%|{_CURRENCY})|\s(?P<unit>{UNIT})|(?P<tight>°[CF]?|[kcm]m|[km]g))?"
)
_MEASURE = re.compile(r"(.*[0-9]) ?(?!(?:st|nd|rd|th)$)((?:[^\W\d_]|°)[^\s0-9]{0,14}?(?:/\w+)?)\.?")
_PLAIN = re.compile(r"[0-9]*([.,]?)[0-9]*")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,' ])(?:[0-9]{2,3}\1)*[0-9]{3}(?:(?!\1)([.,])[0-9]*)?")
_EITHER = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_LOOK_ALIKES = str.maketrans("−–‐‑’\u00a0\u202f\u2009０１２３４５６７８９．，－＋％", "----'   0123456789.,-+%")

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?(?: ?(?:z|utc|gmt|[-+]\d\d:?\d\d))?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.]) ?\d\d?\2 ?\d\d(?:\d\d)?|(?:19|20)\d\d[-/ ]?(?:[qw]\d\d?)"
    r"|(?:19|20)\d\d[-/][01]\d|[01]?\d/(?:19|20)\d\d|\d{4}年\d\d?月\d\d?日|\d{8}t\d{4,6}z?"
    rf"|{_DAY}[- /]?{_MONTH}(?:,?[- /]?\d\d(?:\d\d)?)?"
    rf"|{_MONTH}[- /](?:{_DAY},? )?\d\d(?:\d\d)?|\d{{4}}[- ]{_MONTH}[- ]\d\d?)"
    rf"(?:(?:t|,? +){_TIME})?|{_TIME}",
    re.IGNORECASE,
)


class Number(NamedTuple):
    value: float
    mark: str
    """The decimal mark that this spelling proves, if any."""
    unit: str
    doubtful: bool
    """`1,234` or `1.234`: another number under the other decimal mark."""


def clean(cell: str) -> str:
    """Without padding, and without the apostrophe that keeps a spreadsheet from running it."""
    text = cell.strip().rstrip("\0 ")
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("\u00a0", " ")).strip("\ufeff\u200b").strip()
    return text[1:] if text.startswith("'") and FORMULA_START.match(text) else text


def is_empty_number(text: str) -> bool:
    return text.lower() in NO_NUMBER


def read_number(text: str, decimal: str = ".") -> Number | None:
    """A finite number, with any grouping, currency or unit. `decimal` settles only the doubtful spellings."""
    if len(text) > 400:
        return None
    if not text.isascii():
        text = text.translate(_LOOK_ALIKES)
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    elif text.endswith("-") and "." in text.replace(",", "."):
        text = "-" + text[:-1]
    found = _NUMBER.fullmatch(text.removeprefix("'"))
    if not found or (found["sign"] and found["late_sign"]):
        return None
    digits, doubtful = found["digits"], False
    if _EITHER.fullmatch(digits) and not found["power"]:
        mark, doubtful = decimal, True
    elif plain := _PLAIN.fullmatch(digits):
        mark = plain[1]
    elif grouped := _GROUPED.fullmatch(digits):
        mark = grouped[2] or {".": ",", ",": "."}.get(grouped[1], "")
    else:
        return None
    if not digits.isdigit():
        digits = "".join("." if sign == mark else sign for sign in digits if sign == mark or sign.isdigit())
    unit = found["before"] or found["after"] or found["unit"] or found["tight"] or ""
    power = found["power"] or ("e-2" if unit == "%" else "")
    value = float(found["sign"] + found["late_sign"] + digits + power)
    return Number(value, "" if doubtful else mark, unit, doubtful) if math.isfinite(value) else None


def read_measure(text: str, decimal: str = ".") -> Number | None:
    """A number and any word, as in `12.5V` or `30 years`. Only its column can tell whether that word is a unit."""
    found = _MEASURE.fullmatch(text) if len(text) < 60 and not is_date(text) else None
    if not found or not (number := read_number(found[1], decimal)) or number.unit or is_code(found[1]):
        return None
    return number._replace(unit=found[2])


def unit_key(unit: str) -> str:
    """`year` and `Years` are one unit; `m` and `ms`, or `mV` and `MV`, are two."""
    return unit.casefold().removesuffix("s") if len(unit) > 2 else unit


def proven_mark(numbers: Iterable[Number | None]) -> str:
    """The decimal mark that most of the clear spellings use, or nothing."""
    marks = [number.mark for number in numbers if number and number.mark]
    return max(".,", key=marks.count) if marks else ""


def is_word(text: str) -> bool:
    return not is_empty_number(text) and read_number(text) is None


def is_date(text: str) -> bool:
    return len(text) < 60 and _DATE.fullmatch(text) is not None


def is_code(text: str) -> bool:
    """Digits whose leading zero matters, as in a postcode or a bit pattern."""
    return len(text) >= 4 and text.startswith("0") and text.isdigit()
