"""Numbers cut to the digits that matter in a plot."""

import math

STEPS_ACROSS = 300


def tidy_text(value: float, digits: int = 3) -> str:
    """That many significant digits, without trailing zeros, and whole numbers in full: `1.5`, `0.0022`, `12,345`."""
    if 10.0**digits - 0.5 <= abs(value) < 1e9:
        return f"{value:,.0f}".replace("-", "−")
    number, _, power = f"{value + 0.0:.{digits}g}".partition("e")
    return (f"{number}e{int(power)}" if power else number).replace("-", "−")


def rounded(value: float, reach: float) -> float:
    """A dragged value, to the fewest digits that still divide `reach` into a few hundred steps."""
    if not 1e-300 < reach < math.inf:
        return float(value)
    return round(float(value), -round(math.log10(reach / STEPS_ACROSS) - 0.3)) + 0.0
