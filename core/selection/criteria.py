"""Log-likelihoods, penalties and the score T_n(k) = max l_n − p_n(k)."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np

from ..arrays import Array
from ..limits import InputError, check_choice
from . import limits
from .model import parameter_count


@dataclass(frozen=True)
class Penalty:
    """p_n(k) = c · D(k) · n^alpha · (ln n)^log_power · (ln ln n)^log_log_power."""

    c: float
    alpha: float = 0.0
    log_power: float = 0.0
    log_log_power: float = 0.0

    def __post_init__(self) -> None:
        limits.PENALTY_C.check("c", self.c)
        for name in ("alpha", "log_power", "log_log_power"):
            limits.PENALTY_POWER.check(name, getattr(self, name))

    def per_parameter(self, n: int) -> float:
        log = math.log(n)
        return float(
            self.c * n**self.alpha * log**self.log_power * math.log(log) ** self.log_log_power
        )


PENALTIES = {
    "BIC": Penalty(0.5, log_power=1),
    "AIC": Penalty(1),
    "Hannan–Quinn": Penalty(1, log_log_power=1),
    "√n": Penalty(0.5, alpha=0.5),
    "linear": Penalty(0.2, alpha=1),
}

# The name of one of PENALTIES, a Penalty, or any function of n and k.
PenaltyLike = str | Penalty | Callable[[int, int], float]


def penalty_named(name: str, unless: str = "a Penalty") -> Penalty:
    """One of PENALTIES, in capitals or not, and with a hyphen for its dash."""
    typed = str(name).casefold().replace("-", "–")
    name = next((known for known in PENALTIES if known.casefold() == typed), name)
    check_choice(f"penalty (unless {unless})", name, PENALTIES)
    return PENALTIES[name]


def penalty_values(
    penalty: PenaltyLike, n: int, units: Sequence[int], d: int, sigma_known: bool
) -> Array:
    """p_n(k) for each k in `units`. A function of n and k is taken as it is."""
    if callable(penalty):
        values = [penalty(n, k) for k in units]
        for k, value in zip(units, values, strict=True):
            if not isinstance(value, Real) or not math.isfinite(value):
                raise InputError(f"penalty({n}, {k}) must be a finite number, not {value!r}.")
        return np.array(values, dtype=float)
    if not isinstance(penalty, Penalty):
        penalty = penalty_named(penalty, "a Penalty or a function of n and k")
    count = np.array([parameter_count(k, d) for k in units])
    if sigma_known:
        return np.asarray(penalty.per_parameter(n) * count)
    # σ is one more parameter. Its estimate shrinks as D nears n, which would reward every
    # extra unit on a small table; the factor offsets that, and tends to 1.
    count = count + 1
    return np.asarray(penalty.per_parameter(n) * count * n / (n - count - 1))


def log_likelihood(rss: Array, n: int, sigma: float | None, y_scale: Array | float) -> Array:
    """The Gaussian log-likelihood, at `sigma` or at its estimate √(RSS/n)."""
    if sigma is not None:
        return np.asarray(-n / 2 * math.log(2 * math.pi * sigma**2) - rss / (2 * sigma**2))
    # Exact fits tie, instead of being ranked by their rounding errors.
    variance = np.maximum(rss / n, limits.SMALLEST_VARIANCE * y_scale**2)
    return np.asarray(-n / 2 * (np.log(2 * np.pi * variance) + 1))
