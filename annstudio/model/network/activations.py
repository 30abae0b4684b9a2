"""Every activation, defined once. A new one needs a record here and a kernel in `engine/kernels/activations.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from math import atanh, inf, isfinite, log

import numpy as np

from annstudio.model.arrays import Floats
from annstudio.model.recorded import Recorded

TIE_MARGIN = 1e-9
"""A sum that is 0 on paper may be this far off in floats."""


@dataclass(frozen=True, kw_only=True)
class ActivationRecord:
    value: Callable[[Floats, float], Floats]
    """Of the sums, as [unit, row], and the sum from which a unit that jumps fires."""
    slope: Callable[[float], float]
    """From the unit's value."""
    inverse: Callable[[float], float] = lambda value: value
    """The sum at which the unit's value passes that one."""
    bounds: tuple[float, float]
    bounds_text: str
    formula: str
    slope_formula: str = "{slope}"
    """The worked arithmetic fills in {net}, {minus_net}, {value} and {slope}."""
    python: str
    c: str
    onnx: Callable[[Callable[..., str], str, float], str]
    """Takes a function that adds an operator to the model, the name of the sums, and where firing begins."""
    steep: tuple[float, float] = (-inf, inf)
    """Outside these sums, the slope is under 3% of the steepest."""
    smooth: str = ""
    """For one that jumps: the activation to swap it for, so that there is a slope to learn from."""
    is_probability: bool = False
    file_version: int = 1
    """The first version of the weights file that has it."""


def _softmax(net: Floats, fires_from: float) -> Floats:
    powers = np.exp(net - net.max(axis=0))
    return np.asarray(powers / powers.sum(axis=0))


class Activation(Recorded):
    record: ActivationRecord

    STEP = (
        "step",
        ActivationRecord(
            value=lambda net, fires_from: np.where(net >= fires_from, 1.0, 0.0),
            slope=lambda value: 0.0,
            inverse=lambda value: 0.0,
            bounds=(0.0, 1.0),
            bounds_text="0 or 1",
            formula="step({net})",
            python="np.where(net >= FIRES_FROM, 1.0, 0.0)",
            c="net >= ANN_FIRES_FROM ? 1.0 : 0.0",
            onnx=lambda add, net, fires_from: add("Where", add("GreaterOrEqual", net, fires_from), 1.0, 0.0),
            smooth="sigmoid",
        ),
    )
    SIGN = (
        "sign",
        ActivationRecord(
            value=lambda net, fires_from: np.where(net >= fires_from, 1.0, -1.0),
            slope=lambda value: 0.0,
            inverse=lambda value: 0.0,
            bounds=(-1.0, 1.0),
            bounds_text="−1 or 1",
            formula="sign({net})",
            python="np.where(net >= FIRES_FROM, 1.0, -1.0)",
            c="net >= ANN_FIRES_FROM ? 1.0 : -1.0",
            onnx=lambda add, net, fires_from: add("Where", add("GreaterOrEqual", net, fires_from), 1.0, -1.0),
            smooth="tanh",
        ),
    )
    SIGMOID = (
        "sigmoid",
        ActivationRecord(
            value=lambda net, _: (net > -709.0) / (1.0 + np.exp(-np.maximum(net, -709.0))),
            slope=lambda value: value * (1 - value),
            inverse=lambda value: log(value / (1 - value)),
            bounds=(0.0, 1.0),
            bounds_text="0 to 1",
            formula="1 / (1 + e^{minus_net})",
            slope_formula="{value} · (1 − {value})",
            python="(net > -709.0) / (1.0 + np.exp(-np.maximum(net, -709.0)))",
            c="1.0 / (1.0 + exp(-net))",
            onnx=lambda add, net, _: add("Sigmoid", net),
            steep=(-5.0, 5.0),
            is_probability=True,
        ),
    )
    TANH = (
        "tanh",
        ActivationRecord(
            value=lambda net, _: np.tanh(net),
            slope=lambda value: 1 - value * value,
            inverse=atanh,
            bounds=(-1.0, 1.0),
            bounds_text="−1 to 1",
            formula="tanh({net})",
            slope_formula="(1 − {value}²)",
            python="np.tanh(net)",
            c="tanh(net)",
            onnx=lambda add, net, _: add("Tanh", net),
            steep=(-2.5, 2.5),
        ),
    )
    RELU = (
        "relu",
        ActivationRecord(
            value=lambda net, _: np.maximum(net, 0.0),
            slope=lambda value: float(value > 0),
            bounds=(0.0, inf),
            bounds_text="0 and up",
            formula="max(0, {net})",
            python="np.maximum(net, 0.0)",
            c="net > 0.0 ? net : 0.0",
            onnx=lambda add, net, _: add("Relu", net),
            steep=(0.0, inf),
        ),
    )
    LEAKY_RELU = (
        "leaky-relu",
        ActivationRecord(
            value=lambda net, _: np.maximum(net, 0.01 * net),
            slope=lambda value: 1.0 if value > 0 else 0.01,
            bounds=(-inf, inf),
            bounds_text="any number",
            formula="max({net}, 0.01 · ({net}))",
            python="np.maximum(net, 0.01 * net)",
            c="net > 0.0 ? net : 0.01 * net",
            onnx=lambda add, net, _: add("Max", net, add("Mul", net, 0.01)),
            file_version=2,
        ),
    )
    LINEAR = (
        "linear",
        ActivationRecord(
            value=lambda net, _: net,
            slope=lambda value: 1.0,
            bounds=(-inf, inf),
            bounds_text="any number",
            formula="",
            python="net",
            c="net",
            onnx=lambda add, net, _: add("Identity", net),
        ),
    )
    # The only one that looks at other units' sums. The kernels and the C export finish it once those are known.
    SOFTMAX = (
        "softmax",
        ActivationRecord(
            value=_softmax,
            slope=lambda value: value * (1 - value),
            bounds=(0.0, 1.0),
            bounds_text="shares of 1",
            formula="e^{net}",
            python="(powers := np.exp(net - net.max(axis=0))) / powers.sum(axis=0)",
            c="net",
            onnx=lambda add, net, _: add("Softmax", net),
            is_probability=True,
        ),
    )

    def apply(self, net: Floats, fires_from: float = -TIE_MARGIN) -> Floats:
        return self.record.value(net, fires_from)

    @property
    def is_hard(self) -> bool:
        """It jumps, so it has no slope to learn from."""
        return bool(self.record.smooth)

    @property
    def is_bounded(self) -> bool:
        return all(map(isfinite, self.record.bounds))

    def low(self, typed: float | None = None) -> float:
        """The value that stands for "no": the typed number, if the unit can reach it. "Yes" is always 1."""
        least = self.record.bounds[0]
        if typed is not None and typed >= least and not self.is_hard:
            return typed
        return least if self.is_bounded else 0.0

    def threshold(self, typed: float | None = None) -> float:
        """From this value up, the unit says "yes"."""
        return (self.low(typed) + 1.0) / 2
