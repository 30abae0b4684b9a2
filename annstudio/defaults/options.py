"""The options of `train` by name, as data: for the command line, and for experiments that vary them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, TypeAlias

from annstudio.model.data.encoding import Scaling
from annstudio.model.edits.splitting import validation_share
from annstudio.model.errors import StudioError
from annstudio.model.network.build import architecture_of
from annstudio.model.network.graph import Activation
from annstudio.model.numbers import parse_number
from annstudio.model.project import Project
from annstudio.model.settings import ALL_ROWS, Gradient, Loss, Optimizer, Precision, Rule, StopRule

Options: TypeAlias = Mapping[str, Any]
"""Parsed values by `Option.name`. `analysis.configure.apply_options` puts them to work."""

SWITCH = "on|off"


@dataclass(frozen=True)
class Option:
    name: str
    """With underscores, where the command line has hyphens."""
    group: str
    form: str
    parse: Callable[[str], Any]
    help: str

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")


def _whole_number(text: str) -> int:
    if re.fullmatch(r"\s*\d{1,30}\s*", text):
        return int(text)
    if "," in text or not (value := parse_number(text)).is_integer() or value < 0:
        raise StudioError(f"'{text}' is not a whole number of 0 or more.")
    return int(value)


def _layer_sizes(text: str) -> tuple[int, ...]:
    if text.strip().lower() in ("none", "0"):
        return ()
    if not re.fullmatch(r"\s*[1-9]\d{0,17}(\s*[,x×]\s*[1-9]\d{0,17})*\s*", text):
        raise StudioError(f"'{text}' is not a list of layer sizes. Type it like 8, 8,8 or 8x8, or none.")
    return tuple(int(size) for size in re.findall(r"\d+", text))


def _batch_size(text: str) -> int:
    if text.strip().lower() == "all":
        return ALL_ROWS
    if not re.fullmatch(r"\s*[1-9]\d{0,17}\s*", text):
        raise StudioError(f"'{text}' is not a batch size. Type a number of rows from 1 up, or all.")
    return int(text)


def _switch(text: str) -> bool:
    word = text.strip().lower()
    if word not in ("on", "yes", "true", "1", "off", "no", "false", "0"):
        raise StudioError(f"'{text}' is neither on nor off.")
    return word in ("on", "yes", "true", "1")


def _choice(name: str, group: str, kind: type[StrEnum], help_text: str) -> Option:
    def parse(text: str) -> StrEnum:
        try:
            return kind(text.strip().lower())
        except ValueError:
            raise StudioError(f"'{text}' is not one of {', '.join(kind)}.") from None

    return Option(name, group, "|".join(kind), parse, help_text)


OPTIONS = {
    option.name: option
    for option in (
        _choice("scale", "data", Scaling, "how numeric inputs and targets are scaled"),
        Option("validation", "data", "FRACTION", parse_number, "the share of the rows to hold back"),
        Option("hidden", "network", "8,8|none", _layer_sizes, "the size of each hidden layer"),
        Option("shortcuts", "network", SWITCH, _switch, "link each layer to all later ones"),
        Option("bias", "network", SWITCH, _switch, "give the units biases"),
        _choice("activation", "network", Activation, "of the hidden units"),
        _choice("output_activation", "network", Activation, "of the output units"),
        Option("init_range", "network", "R", parse_number, "starting weights are uniform within plus or minus R"),
        _choice("rule", "learning", Rule, "the learning rule"),
        _choice("optimizer", "learning", Optimizer, "how gradients become weight changes"),
        _choice("loss", "learning", Loss, "the error to make small"),
        Option("rate", "learning", "R", parse_number, "the learning rate"),
        Option("momentum", "learning", "M", parse_number, "at least 0 and below 1; implies sgd"),
        Option("l1", "learning", "P", parse_number, "the penalty on the weights' sizes"),
        Option("l2", "learning", "P", parse_number, "the penalty on the weights' squares"),
        Option("batch", "learning", "N|all", _batch_size, "rows per update"),
        _choice("gradient", "learning", Gradient, "how a batch's gradients are combined"),
        Option("shuffle", "learning", SWITCH, _switch, "take the rows in a new order each epoch"),
        Option("seed", "learning", "N", _whole_number, "decides the starting weights, the split and the row order"),
        _choice("precision", "learning", Precision, "of the arithmetic"),
        Option("epochs", "stopping", "N", _whole_number, "the limit"),
        _choice("stop", "stopping", StopRule, "when to stop before the limit"),
        Option("tolerance", "stopping", "T", parse_number, "how near its target an output counts as solved"),
        Option("goal", "stopping", "E", parse_number, "the mean error that counts as solved under --stop error"),
        Option("patience", "stopping", "N", _whole_number, "epochs to wait for a better validation error"),
    )
}


def parse_option(name: str, text: str) -> tuple[str, Any]:
    """The entry for `Options`. The name may be spelt as on the command line: `init-range`, `no-bias`."""
    key = name.strip().lstrip("-").lower().replace("-", "_")
    option = OPTIONS.get(key.removeprefix("no_"))
    if option is None or (key != option.name and option.form != SWITCH):
        raise StudioError(f"There is no option '{name}'. The options are {', '.join(OPTIONS).replace('_', '-')}.")
    try:
        value = option.parse(text)
    except StudioError as error:
        raise StudioError(f"{option.flag}: {error}") from None
    return option.name, value if key == option.name else not value


def plain_value(name: str, value: Any) -> Any:
    """An option's value as JSON holds it."""
    if name == "batch" and value == ALL_ROWS:
        return "all"
    return list(value) if isinstance(value, tuple) else value.value if isinstance(value, StrEnum) else value


def options_of(project: Project) -> dict[str, Any]:
    """Every option as this project has it, ready for JSON."""
    shape = architecture_of(project.graph)
    values = asdict(project.settings) | {
        "scale": project.encoding.scaling,
        "validation": round(validation_share(project.table), 4),
        "hidden": shape.hidden,
        "shortcuts": shape.shortcuts,
        "bias": shape.biases,
        "activation": shape.activation,
        "output_activation": shape.output_activation,
    }
    return {name: plain_value(name, values[name]) for name in OPTIONS}
