"""How residuals depart from what BIC assumes: Gaussian noise of one size.

Each threshold lies beyond what chance gives in a small table, and what matters in a large one.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array

_MOST_WILD = 3
_WILD = 6  # standard deviations from the median, as the bulk of the values measures them
WILD_IN_COLUMN = 20  # the same for a column, which need not be Gaussian at all
_WILD_GAP = 2.5  # times as far out as any value that is not wild


@dataclass(frozen=True)
class Noise:
    """A measure is 0 unless it shows a departure. The wild rows count in none of them."""

    wild: tuple[int, ...] = ()  # positions, the farthest first
    skewness: float = 0
    excess_kurtosis: float = 0
    unevenness: float = 0  # the rank correlation of the residuals' size with `uneven_along`
    uneven_along: int = 0  # 0 for the prediction, or else an input, counted from 1
    grows_with_prediction: bool = False

    @property
    def is_gaussian(self) -> bool:
        return not (self.wild or self.skewness or self.excess_kurtosis or self.unevenness)


def examine(x: Array, y: Array, fitted: Array, residuals: Array) -> Noise:
    # A held-out row at the end of an input's range is extrapolated, and is forgiven a small miss.
    ends = {*x.argmin(axis=0), *x.argmax(axis=0)}
    wild = tuple(
        row for row in wild_values(residuals) if row not in ends or abs(residuals[row]) > y.std()
    )
    wild = wild or wild_values(y, WILD_IN_COLUMN)  # a network can pass through a wild value
    residuals = np.delete(residuals, wild)
    columns = np.delete(np.c_[fitted, x], wild, axis=0)
    n = len(residuals)
    if not residuals.std():
        return Noise(wild)
    z = (residuals - residuals.mean()) / residuals.std()
    sizes = centred_ranks(np.abs(z - np.median(z)))
    correlations = np.array([sizes @ centred_ranks(column) for column in columns.T])
    along = int(np.abs(correlations).argmax())
    uneven = max(3 / np.sqrt(n), 0.15)
    return Noise(
        wild,
        _beyond(skewness(z), max(3 * np.sqrt(6 / n), 0.5)),
        _beyond(max(np.mean(z**4) - 3, 0), max(3.5 * np.sqrt(24 / n), 1)),
        _beyond(correlations[along], uneven),
        along,
        bool(correlations[0] > uneven),
    )


def wild_values(values: Array, widths: float = _WILD) -> tuple[int, ...]:
    """The positions of the few values, if any, that lie far beyond all the others."""
    distances = np.abs(values - np.median(values))
    order = np.argsort(-distances, kind="stable")
    spread = np.quantile(distances, 0.8) / 1.28  # a Gaussian's standard deviation
    for count in range(min(_MOST_WILD, len(values) // 8), 0, -1):
        nearest, next_nearest = distances[order[count - 1 : count + 1]]
        if nearest > max(widths * spread, _WILD_GAP * next_nearest) and spread > 0:
            return tuple(order[:count].tolist())
    return ()


def skewness(values: Array) -> float:
    return float(np.mean(((values - values.mean()) / (values.std() or 1)) ** 3))


def centred_ranks(values: Array) -> Array:
    """Ranks of mean 0 and length 1, so that the product of two is their rank correlation."""
    ranks = pd.Series(values).rank().to_numpy() - (len(values) + 1) / 2
    return np.asarray(ranks / (np.linalg.norm(ranks) or 1))


def _beyond(value: float, threshold: float) -> float:
    return float(value) if abs(value) > threshold else 0
