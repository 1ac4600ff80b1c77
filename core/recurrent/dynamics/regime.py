"""The name of what a network does, from measurements on the second half of its run.

Each name needs its own evidence. Whatever has none is undecided: a long transient, the slow
approach near a bifurcation, or a cycle too long or too weakly locked for the run to show.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...arrays import Array
from ...compiled import kernel
from .orbit import exponent_of, fading_weights, second_half

Name = Literal["fixed point", "cycle", "torus", "chaos", "undecided"]

SAME = 1e-7  # states this close, in Euclidean distance, count as one
APART = 1e-3  # the points of a cycle differ by more: a dying oscillation nearly repeats too
NEUTRAL = 0.25  # on a torus, the logarithm of the whole growth stays below this
STEADY = 0.01  # and the variance of the motion changes by less than this share
STRETCHED = 10  # in chaos, the logarithm of the whole growth exceeds this
SIGNIFICANT = 3  # and the exponent is this many standard errors above zero


@dataclass(frozen=True)
class Regime:
    name: Name
    evidence: str
    period: int | None = None

    def __str__(self) -> str:
        return f"cycle of period {self.period}" if self.name == "cycle" else self.name

    @property
    def is_final(self) -> bool:
        """Whether the transient is over. Chaos never shows that: it may yet end."""
        return self.name in ("fixed point", "cycle", "torus")


def name_regime(x: Array, log_growth: Array) -> Regime:
    """`x` holds the last states of a run, a row per step, and `log_growth` all its stretching."""
    exponent, error = map(float, exponent_of(log_growth))
    log_growth = second_half(log_growth)
    x, growth = x[-len(log_growth) :], exponent * len(log_growth)
    gaps = _gaps(x)

    if growth < -NEUTRAL:
        return _attracted(x, gaps)
    if growth <= NEUTRAL:
        early, late = map(_variance, np.array_split(x, 2))
        if abs(late - early) < STEADY * late and gaps.min() > SAME and gaps.max() > APART:
            return Regime("torus", "the motion is steady, never repeats, and has a zero exponent")
        return Regime("undecided", "the exponent is near zero, but the motion is not yet steady")
    keeps_growing = all(part.sum() > 0 for part in np.array_split(log_growth, 4))
    if growth > STRETCHED and exponent > SIGNIFICANT * error and keeps_growing:
        if gaps.min() > SAME:
            return Regime("chaos", "nearby states separate throughout, though that may yet end")
        return Regime("undecided", "the state repeats, but is not seen to attract its neighbours")
    return Regime("undecided", "nearby states separate, but too little or too unevenly for chaos")


def _attracted(x: Array, gaps: Array) -> Regime:
    returns = np.flatnonzero(gaps < SAME)
    if returns.size:
        period = int(returns[0]) + 1
        if period == 1:
            return Regime("fixed point", "the state has stopped, and attracts its neighbours", 1)
        repeats = np.abs(x[-period:] - x[-2 * period : -period]).max() < APART / 10
        if repeats and gaps[: period - 1].min() > APART:
            return Regime("cycle", "the state repeats, and attracts its neighbours", period)
    return Regime("undecided", "nearby states converge, but no fixed point or cycle is reached yet")


@kernel
def _gaps(x: Array) -> Array:
    """The distance from the last state to those 1, 2, … steps earlier, over half of the states."""
    gaps = np.empty((len(x) - 1) // 2)
    for lag in range(1, len(gaps) + 1):
        squares = 0.0
        for i in range(x.shape[1]):
            squares += (x[-1 - lag, i] - x[-1, i]) ** 2
        gaps[lag - 1] = np.sqrt(squares)
    return gaps


def _variance(x: Array) -> float:
    weights = fading_weights(len(x))
    deviations = x - weights @ x
    return float(weights @ np.vecdot(deviations, deviations))
