"""Counts, lists and names, as messages write them."""

from collections.abc import Container, Iterable
from itertools import count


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
