"""How a network learns. The defaults are the classroom's."""

import math
from dataclasses import dataclass
from enum import StrEnum

from annstudio.model.errors import StudioError

ALL_ROWS = 0
"""The batch size that means one update per epoch."""


class Rule(StrEnum):
    BACKPROP = "backprop"
    PERCEPTRON = "perceptron"


class Optimizer(StrEnum):
    SGD = "sgd"
    ADAM = "adam"
    RPROP = "rprop"


class Loss(StrEnum):
    SQUARED = "squared"
    CROSS_ENTROPY = "cross-entropy"


class Gradient(StrEnum):
    MEAN = "mean"
    SUM = "sum"


class Precision(StrEnum):
    DOUBLE = "double"
    SINGLE = "single"


class StopRule(StrEnum):
    SOLVED = "solved"
    ERROR = "error"
    EARLY = "early"
    NONE = "none"


@dataclass(frozen=True)
class Settings:
    rule: Rule = Rule.BACKPROP
    optimizer: Optimizer = Optimizer.SGD
    loss: Loss = Loss.SQUARED
    rate: float = 0.5
    momentum: float = 0.9
    l1: float = 0.0
    l2: float = 0.0
    batch: int = 1
    gradient: Gradient = Gradient.MEAN
    shuffle: bool = True
    seed: int = 0
    precision: Precision = Precision.DOUBLE
    fire_at_ties: bool = True
    init_range: float | None = 0.5
    """New weights are uniform within plus or minus this. None suits the range to each unit's number of links."""
    epochs: int = 10_000
    stop: StopRule = StopRule.SOLVED
    tolerance: float = 0.1
    goal: float = 0.001
    patience: int = 20

    def __post_init__(self) -> None:
        spread = self.init_range or 0.0
        for name, value, allowed, wanted in (
            ("learning rate", self.rate, self.rate > 0, "above 0"),
            ("momentum", self.momentum, 0 <= self.momentum < 1, "at least 0 and below 1"),
            ("L1 penalty", self.l1, self.l1 >= 0, "0 or more"),
            ("L2 penalty", self.l2, self.l2 >= 0, "0 or more"),
            ("batch size", self.batch, 0 <= self.batch < 2**62, "a number of rows"),
            ("seed", self.seed, 0 <= self.seed < 2**62, "a whole number from 0 to 2^62"),
            ("start range", spread, 0 <= spread <= 1e6, "from 0 to 1,000,000"),
            ("epoch limit", self.epochs, 0 <= self.epochs <= 10**12, "from 0 to 10^12"),
            ("tolerance", self.tolerance, self.tolerance >= 0, "0 or more"),
            ("error goal", self.goal, self.goal >= 0, "0 or more"),
            ("patience", self.patience, 1 <= self.patience <= 10**12, "from 1 to 10^12"),
        ):
            if not allowed or not math.isfinite(value):
                raise StudioError(f"The {name} must be {wanted}, not {value}.")
