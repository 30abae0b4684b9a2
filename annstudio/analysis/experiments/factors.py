"""What an experiment can vary: every option of `train`, and a few that choose the problem itself."""

import itertools
import re
from collections.abc import Callable, Iterable
from math import prod
from typing import Any

from annstudio.analysis.experiments.functions import FUNCTIONS
from annstudio.defaults.options import OPTIONS, parse_option
from annstudio.model import limits
from annstudio.model.errors import StudioError
from annstudio.model.experiment import Design, Factor
from annstudio.model.numbers import parse_number

PER_ROW = "2^n"
"""As a hidden size: one unit for each row of a truth table with the project's number of inputs."""
RIGHT_SIDE = "side"
"""As a tolerance: an output need only be nearer to its target than to the other class."""
CONDITIONS = limits.Limit(1_000, "combinations of settings")

PROBLEM_WORDS = {"training": "training data"}


def words_for(name: str) -> str:
    return OPTIONS[name].words if name in OPTIONS else PROBLEM_WORDS.get(name, name)


def caption(name: str) -> str:
    return words_for(name)[:1].upper() + words_for(name)[1:]


def _function(text: str) -> str:
    if text.lower() not in FUNCTIONS:
        raise StudioError(f"'{text}' is not one of {', '.join(FUNCTIONS)}.")
    return text.lower()


def _input_count(text: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,8}", text, re.ASCII):
        raise StudioError(f"'{text}' is not a number of inputs. Type a whole number from 1 up.")
    limits.VARIABLES.check(int(text))
    return int(text)


def _amount(text: str) -> float:
    """Up to 1 it is a share of the training rows; above, a number of them."""
    is_share = text.endswith("%")
    amount = parse_number(text.removesuffix("%")) / (100 if is_share else 1)
    if amount <= 0 or (amount > 1 and (is_share or not amount.is_integer())):
        raise StudioError(f"'{text}' is not an amount of training data. Type a share such as 25%, or a number of rows.")
    return amount


PROBLEM_OPTIONS: dict[str, Callable[[str], Any]] = {"function": _function, "inputs": _input_count, "training": _amount}


def parse_value(name: str, text: str) -> tuple[str, Any]:
    """Like `parse_option`, with the names and values that only experiments have."""
    key, text = name.strip().lstrip("-").lower(), text.strip()
    if key in PROBLEM_OPTIONS:
        return key, PROBLEM_OPTIONS[key](text)
    if (key, text.lower()) in (("hidden", PER_ROW), ("tolerance", RIGHT_SIDE)):
        return key, text.lower()
    option = OPTIONS.get(key.replace("-", "_"))
    return parse_option(name, text.replace(",", ".") if option and option.kind.has_fractions else text)


def parse_factor(name: str, text: str) -> Factor:
    """Commas part the values. Where spaces or semicolons do, a comma between digits is part of a number."""
    spaced = re.sub(r"\s*([x×/])\s*(?=\d)", r"\1", re.sub(r"\s+%", "%", text.strip()))
    option = OPTIONS.get(name.strip().lower().replace("-", "_"))
    number = r"\d+([,.]\d+)?" if option and option.kind.has_fractions else r"\d+(,0\d\d)*"
    is_spaced = re.fullmatch(rf"{number}(,?[\s;]+{number})+", spaced)
    # No value begins with 0 and a further digit, so the comma in 0,05 or 10,000 never parts two.
    words = [word for word in re.split(r",?[\s;]+" if is_spaced else r"[\s;]+|,(?!0\d)", spaced) if word]
    if not words:
        raise StudioError(f"Give {words_for(name)} at least one value, such as 1, 2, 4.")
    CONDITIONS.check(len(words))
    spelt: dict[Any, str] = {}
    for word in words:
        key, value = parse_value(name, word)
        spelt.setdefault(value, ("on" if value else "off") if isinstance(value, bool) else word)
    return Factor(key, tuple(spelt.values()))


def conditions_of(design: Design) -> list[tuple[str, ...]]:
    """Each condition's value for every varied factor."""
    names = [factor.name for factor in design.varied]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise StudioError(f"{caption(twice)} is varied twice. Put all its values in one list.")
    CONDITIONS.check(prod(len(factor.values) for factor in design.varied))
    return list(itertools.product(*(factor.values for factor in design.varied)))


def choices_of(factors: Iterable[Factor], values: Iterable[str]) -> dict[str, Any]:
    return dict(parse_value(factor.name, value) for factor, value in zip(factors, values, strict=True))


def train_options(choices: dict[str, Any]) -> dict[str, Any]:
    """Those that `apply_options` understands."""
    return {name: value for name, value in choices.items() if name in OPTIONS and value not in (PER_ROW, RIGHT_SIDE)}


def describe(factors: Iterable[Factor], values: Iterable[str]) -> str:
    """`momentum 0.9, 2 hidden units`"""
    return ", ".join(_phrase(factor.name, value) for factor, value in zip(factors, values, strict=True))


def _phrase(name: str, value: str) -> str:
    words = words_for(name)
    if name not in ("hidden", "inputs"):
        return f"{words} {value}"
    return f"1 {words.removesuffix('s')}" if value == "1" else f"{'no' if value == 'none' else value} {words}"
