"""Numbers as they are shown: with no more digits than they support."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

UNDEFINED = "undefined"


class Measured(NamedTuple):
    """An estimate and its standard error, which is NaN where the sample cannot give it."""

    value: float
    error: float
    decimals: int | None = None  # by default, those that show two digits of the error

    def __str__(self) -> str:
        decimals = decimals_for(self.error) if self.decimals is None else self.decimals
        if not math.isfinite(self.value):
            return UNDEFINED
        if math.isnan(self.error):
            value = fixed(self.value, decimals) if self.decimals else significant(self.value, 2)
            return f"{value} (error unknown)"
        return f"{fixed(self.value, decimals)} ± {fixed(self.error, decimals)}"


class Rounded(NamedTuple):
    """A number shown with a set count of decimals, and downloaded whole."""

    value: float
    decimals: int

    def __str__(self) -> str:
        return fixed(self.value, self.decimals)


def decimals_for(error: float) -> int:
    """The decimals that show two digits of a standard error."""
    if not 0 < error < math.inf:
        return 4
    return min(max(1 - math.floor(math.log10(error)), 0), 7)


def fixed(value: float, decimals: int) -> str:
    return _typeset(value, f"z.{decimals}f")


def significant(value: float, digits: int = 4) -> str:
    """`digits` significant digits; everyday large numbers are written out."""
    return _typeset(value, ",.0f" if 10**digits <= abs(value) < 1e9 else f"z.{digits}g")


def common_format(column: Sequence[float]) -> Callable[[float], str]:
    """One format for a column: at least four digits of its largest number and two of any other."""
    sizes = [math.floor(math.log10(abs(value))) for value in column if 0 < abs(value) < math.inf]
    needed = max(3 - max(sizes, default=0), 1 - min(sizes, default=0), 0)
    # No zeros are added to numbers that are exact with fewer decimals.
    exact = (d for d in range(needed) if all(round(v, d) == v for v in column if math.isfinite(v)))
    decimals = next(exact, needed)
    style = f"z,.{decimals}f" if decimals <= 7 and max(sizes, default=0) < 9 else "z.3e"
    return lambda value: _typeset(value, style)


def _typeset(value: float, style: str) -> str:
    return format(value, style).replace("-", "−") if math.isfinite(value) else UNDEFINED
