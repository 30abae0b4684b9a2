"""A field for each training setting. The toolbar shows a few; More shows them all."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from PySide6.QtWidgets import QWidget

from annstudio.model.edits.training import change_method, change_settings
from annstudio.model.numbers import exact_text, parse_number
from annstudio.model.settings import ALL_ROWS, Gradient, Loss, Optimizer, Precision, Rule, Settings, StopRule
from annstudio.ui.core.studio import Studio
from annstudio.ui.widgets.fields import Choice, TextField, parse_whole

SUITED = "auto"
BATCH_SIZES = (1, 2, 4, 8, 10, 16, 32, 64, 128, 256)


def _backprop(settings: Settings) -> bool:
    return settings.rule is Rule.BACKPROP


@dataclass(frozen=True)
class SettingSpec:
    name: str
    caption: str
    tip: str
    options: Mapping[Any, str] | None = None
    parse: Callable[[str], object] = parse_number
    applies: Callable[[Settings], bool] = lambda settings: True


def _batch_text(size: int) -> str:
    return {1: "Each row", ALL_ROWS: "All rows"}.get(size, f"{size:,} rows")


LEARNING = (
    SettingSpec(
        "rule",
        "Rule",
        "Back-propagation trains hidden units too. The perceptron rule corrects the output units after each mistake.",
        {Rule.BACKPROP: "Back-propagation", Rule.PERCEPTRON: "Perceptron"},
    ),
    SettingSpec("rate", "Learning rate", "The size of each step. Too small is slow; too large overshoots."),
    SettingSpec(
        "momentum",
        "Momentum",
        "The share of the previous change that is added to the next, from 0 up to but not including 1.",
        applies=lambda settings: _backprop(settings) and settings.optimizer is Optimizer.SGD,
    ),
    SettingSpec(
        "batch",
        "Update after",
        "How many rows are seen before the weights change.",
        {size: _batch_text(size) for size in (*BATCH_SIZES, ALL_ROWS)},
    ),
    SettingSpec(
        "optimizer",
        "Optimiser",
        "Gradient descent follows the slope. Adam and Rprop suit the step to each weight.",
        {Optimizer.SGD: "Gradient descent", Optimizer.ADAM: "Adam", Optimizer.RPROP: "Rprop"},
        applies=_backprop,
    ),
    SettingSpec(
        "loss",
        "Error",
        "Squared error is ½ Σ (T − O)². Cross-entropy goes with sigmoid or softmax outputs.",
        {Loss.SQUARED: "Squared", Loss.CROSS_ENTROPY: "Cross-entropy"},
    ),
    SettingSpec(
        "gradient",
        "Batch gradient",
        "Whether the rows of a batch are averaged, or added up as some textbooks do.",
        {Gradient.MEAN: "Mean", Gradient.SUM: "Sum"},
        applies=lambda settings: settings.batch != 1,
    ),
    SettingSpec(
        "shuffle", "Row order", "Shuffling gives each epoch a new order.", {False: "As listed", True: "Shuffled"}
    ),
)
WEIGHTS = (
    SettingSpec(
        "init_range",
        "Start range ±",
        f"New random weights lie within this. Type {SUITED} to suit it to each unit's number of links.",
        parse=lambda text: None if text.strip().lower() in ("", SUITED) else parse_number(text),
    ),
    SettingSpec("seed", "Seed", "The same seed gives the same random start and row order.", parse=parse_whole),
    SettingSpec("l2", "Weight decay (L2)", "Pulls all weights towards 0, against overfitting.", applies=_backprop),
    SettingSpec("l1", "L1 penalty", "Pushes weights of little use to 0.", applies=_backprop),
    SettingSpec(
        "fire_at_ties",
        "At the threshold",
        "What a step or sign unit does when its sum is exactly 0.",
        {True: "Fire", False: "Stay off"},
    ),
    SettingSpec(
        "precision",
        "Precision",
        "Single precision is faster on large networks.",
        {Precision.DOUBLE: "Double", Precision.SINGLE: "Single"},
    ),
)
STOPPING = (
    SettingSpec(
        "stop",
        "Stop when",
        "Tested after every epoch.",
        {
            StopRule.SOLVED: "Solved",
            StopRule.ERROR: "Error is under the goal",
            StopRule.EARLY: "Validation stops improving",
            StopRule.NONE: "The limit is reached",
        },
    ),
    SettingSpec("epochs", "Epoch limit", "An epoch is one pass over the training rows.", parse=parse_whole),
    SettingSpec("tolerance", "Tolerance", "Solved means that every output is this close to its target."),
    SettingSpec(
        "goal", "Error goal", "The mean error to get under.", applies=lambda settings: settings.stop is StopRule.ERROR
    ),
    SettingSpec(
        "patience",
        "Patience",
        "Epochs without a better validation error before the best weights are restored.",
        parse=parse_whole,
        applies=lambda settings: settings.stop is StopRule.EARLY,
    ),
)
SECTIONS = {"Learning": LEARNING, "Weights": WEIGHTS, "Stopping": STOPPING}


class SettingField:
    """Its widget is named `<prefix>.<setting>`."""

    def __init__(self, studio: Studio, spec: SettingSpec, prefix: str) -> None:
        self._studio, self.spec = studio, spec
        name = f"{prefix}.{spec.name}"
        self.widget: QWidget
        if spec.options:
            self.widget = Choice(spec.options, self._set, name=name, tip=spec.tip)
        else:
            self.widget = TextField(lambda text: self._set(spec.parse(text)), name=name, tip=spec.tip, digits=6)
        self.widget.setAccessibleName(spec.caption)

    def refresh(self) -> None:
        settings = self._studio.project.settings
        value = getattr(settings, self.spec.name)
        self.widget.setEnabled(self.spec.applies(settings))
        if isinstance(self.widget, TextField):
            self.widget.show_text(
                SUITED if value is None else str(value) if isinstance(value, int) else exact_text(value)
            )
        elif isinstance(self.widget, Choice) and self.spec.options:
            if self.spec.name == "batch":
                self.widget.set_options({**self.spec.options, value: _batch_text(value)})
            self.widget.show_value(value)

    def _set(self, value: object) -> None:
        change = {self.spec.name: value}
        # Tried first so that a value out of range is refused at the field, where it can be corrected.
        change_settings(self._studio.project, **change)
        self._studio.edit(f"Change {self.spec.caption.lower()}", lambda project: change_method(project, **change))
        self.refresh()
