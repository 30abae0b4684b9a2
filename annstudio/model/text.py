"""Numbers and names as people type and read them, the same in every locale."""

import math
from collections.abc import Container, Iterable
from itertools import count

from annstudio.model.errors import StudioError


def parse_number(text: str) -> float:
    """Read `0.5`, `0,5`, `1/2` or `5e-1`."""
    top, slash, bottom = text.strip().replace("−", "-").replace(",", ".").partition("/")
    try:
        value = float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if not math.isfinite(value) or "_" in text:
        raise StudioError(f"'{text}' is not a number. Type it like 0.5, 1/2 or 5e-1.")
    return value


def exact_text(value: float) -> str:
    """The shortest text that reads back as the same number: `1`, `0.25`."""
    return repr(float(value) + 0.0).removesuffix(".0")


def short_text(value: float, decimals: int = 2) -> str:
    """A number for a label, with a real minus sign. Tiny and huge ones keep two significant digits."""
    plain = value == 0 or 10.0**-decimals / 2 <= abs(value) < 1e6
    return (f"{value + 0.0:.{decimals}f}" if plain else f"{value:.2g}").replace("-", "−")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[str], most: int = 4) -> str:
    """`a, b and c`, cut short where there are many."""
    items = list(names)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def unused_name(wanted: str, taken: Container[str]) -> str:
    return wanted if wanted not in taken else next(name for n in count(2) if (name := f"{wanted} {n}") not in taken)


def numbered_names(prefix: str, taken: Container[str], amount: int) -> list[str]:
    """The first free names among h1, h2 and so on."""
    free = (name for n in count(1) if (name := f"{prefix}{n}") not in taken)
    return [next(free) for _ in range(amount)]
