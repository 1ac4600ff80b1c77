"""A target that was computed from its inputs, such as a total, leaves nothing to estimate."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .fitting import fit_line

TOLERANCE = 1e-3  # of the target's spread
_MOST_ROUNDING = 0.02  # of it too: coarser rounding cannot be told from noise
_SPARE_ROWS = 4  # beyond the parameters, or any target could be matched


@dataclass(frozen=True)
class Formula:
    is_linear: bool  # if not, a product of powers
    inputs: list[int]  # the positions of those that it takes


def formula(x: Array, y: Array) -> Formula | None:
    """The weighted sum, or else the product of powers, that gives y on every row."""
    if len(terms := _terms(x, y)):
        return Formula(True, terms.tolist())
    positive = np.flatnonzero((x > 0).all(axis=0))
    if len(positive) and (y > 0).all() and len(terms := _terms(np.log(x[:, positive]), np.log(y))):
        return Formula(False, positive[terms].tolist())
    return None


def _terms(x: Array, y: Array) -> Array:
    line = fit_line(x, y)
    # The quartiles, or one far row that the line passes through would make any fit look exact.
    spread = np.subtract(*np.percentile(y, [75, 25])) or y.std()
    spread, misses = min(spread, y.std()), np.abs(y - line.predict(x))
    miss = np.sqrt(np.mean(misses**2))
    is_rounded = misses.max() < 1.25 * _last_digit(y) and miss < _MOST_ROUNDING * spread
    is_exact = (is_rounded or miss < TOLERANCE * spread) and len(y) > x.shape[1] + _SPARE_ROWS
    matters = np.abs(line.w[0]) * x.std(axis=0) > max(3 * miss, 1e-9 * spread)
    return np.flatnonzero(is_exact & matters)


def _last_digit(values: Array) -> float:
    """1 for whole numbers, 0.1 for those with one decimal, and so on."""
    decimals = (places for places in range(7) if (values.round(places) == values).all())
    return 10.0 ** -next(decimals, np.inf)
