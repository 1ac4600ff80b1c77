"""Where the mean field ends up, and whether a large network is stable there.

At a steady law u ~ N(μ, v), the Jacobian's eigenvalues fill a disc of radius

    ρ = σ_J √(E f_g′(u)²)

A difference can also shift the moments m and q, so the two eigenvalues of the map (m, q) → (m, q)
are eigenvalues of the Jacobian too, where they lie outside the disc. The largest Lyapunov exponent
is the logarithm of the largest of the three. That map need not have one steady state, so it is
iterated from three starts: the uniform one, all neurons off, and all neurons on.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from ...arrays import Array
from ...results import Result
from ..network import RandomNetwork
from ..quadrature import gaussian_rule
from ..theory import UNIFORM_MOMENTS, MeanField, potential_law
from .drawn import log_slope, unit_transfer
from .grids import grid

_STARTS = np.array([UNIFORM_MOMENTS, (0, 0), (1, 1)])
_MOST_STEPS = 600
_STEPS_BETWEEN_CHECKS = 4
_DISTINCT = 2e-3


class Phase(IntEnum):
    ORDERED = 0
    CHAOTIC = 1
    BISTABLE = 2
    ALTERNATING = 3


@dataclass(frozen=True, repr=False)
class LongRun(Result):
    """`radius` is ρ, and `exponent` the largest Lyapunov exponent of an infinite network.

    That is ln ρ, unless an eigenvalue lies outside the disc. Where the mean field has no single
    steady state, both are None.
    """

    phase: Phase
    radius: float | None
    exponent: float | None = None

    def to_frame(self) -> pd.DataFrame:
        """One row: `phase`, `radius` and `exponent`."""
        return super().to_frame().assign(phase=self.phase.name.lower())

    def _headline(self) -> str:
        return "the mean field as t → ∞"


def long_run(net: RandomNetwork) -> LongRun:
    """What the mean field does as t → ∞."""
    return long_runs(net, [net.g])[0]


def long_runs(net: RandomNetwork, gains: ArrayLike) -> list[LongRun]:
    """`long_run` at each of `gains`."""
    gains = grid("gains", gains, "g")
    ends = _last_steps(net, gains, np.array(net.theta_bar), EXACT)
    phase, _ = _classify(net, gains, ends)
    log_radius, log_outlier = _log_growth(net, gains, *potential_law(net, *ends[-1, :2, 0]))
    return [
        LongRun(Phase(each), math.exp(disc), max(disc, outlier))
        if is_steady(each)
        else LongRun(Phase(each), None)
        for each, disc, outlier in zip(
            phase, log_radius.tolist(), log_outlier.tolist(), strict=True
        )
    ]


def steady_law(net: RandomNetwork) -> MeanField:
    """The law that the uniform start leads to."""
    m, q, _ = _last_steps(net, np.array(net.g), np.array(net.theta_bar), EXACT)[-1, :, 0]
    return MeanField(net, *potential_law(net, float(m), float(q)))


def long_run_means(net: RandomNetwork, gains: ArrayLike) -> Array:
    """The mean activity as t → ∞, by gain, by start (uniform, off, on) and for two steps."""
    gains = grid("gains", gains, "g")
    _, before, now = _last_steps(net, gains, np.array(net.theta_bar), EXACT)
    return np.array([before[0], now[0]]).T


def is_steady(phase: Array) -> Array:
    """Whether there is one steady state, so that ρ describes every large network."""
    return phase <= Phase.CHAOTIC


@dataclass(frozen=True)
class Method:
    """A way to compute `exact_averages`, and the change below which its iteration may stop."""

    averages: Callable[[Array, Array], Array]
    tolerance: float


def exact_averages(mean: Array, variance: Array) -> Array:
    """From the mean and variance of g·u to E x, E x² and E f_1′(g·u)², along a new first axis."""
    nodes, weights = gaussian_rule(mean, variance, 1)
    x = unit_transfer(nodes)
    m, q, squared_slope = (np.vecdot(weights, f) for f in (x, x * x, (2 * x * (1 - x)) ** 2))
    # As in `MeanField.next`, rounding must not tip an unstable balance.
    return np.array([np.where(mean == 0, 0.5, m), q, squared_slope])


EXACT = Method(exact_averages, 1e-9)


def phases(
    net: RandomNetwork, g: Array, theta_bar: Array, method: Method = EXACT
) -> tuple[Array, Array]:
    """The phase at each g and θ̄, and ρ at the state that the uniform start leads to."""
    return _classify(net, g, _last_steps(net, g, theta_bar, method))


def _classify(net: RandomNetwork, g: Array, last_steps: Array) -> tuple[Array, Array]:
    earlier, before, now = last_steps
    radius = net.sigma_j * g * np.sqrt(now[2, 0])
    # A state that is slowly leaving a fold moves too, but it does not turn back.
    one_step, two_steps = (np.abs(now - past)[:2].max(axis=0) for past in (before, earlier))
    alternates = ((one_step > _DISTINCT) & (two_steps < one_step)).any(axis=0)
    start_matters = np.ptp(now[:2], axis=1).max(axis=0) > _DISTINCT
    cases = [alternates, start_matters, radius > 1]
    return np.select(cases, [Phase.ALTERNATING, Phase.BISTABLE, Phase.CHAOTIC]), radius


def _last_steps(net: RandomNetwork, g: Array, theta_bar: Array, method: Method) -> Array:
    """The averages at the last three steps: by step, average, start and point."""
    g, theta_bar = np.broadcast_arrays(g, theta_bar)
    gains, thresholds = np.tile(g.ravel(), len(_STARTS)), np.tile(theta_bar.ravel(), len(_STARTS))
    centred = replace(net, theta_bar=0)
    now = np.zeros((3, gains.size))
    now[:2] = np.repeat(_STARTS.T, g.size, axis=1)
    before, moving, ends = now, np.arange(gains.size), np.empty((3, *now.shape))
    for step in range(1, _MOST_STEPS + 1):
        mean, variance = potential_law(centred, now[0], now[1])
        earlier, before = before, now
        now = method.averages(gains * (mean - thresholds), gains * gains * variance)
        if step % _STEPS_BETWEEN_CHECKS:
            continue
        # Two steps are compared, so that an alternation counts as converged too.
        done = (np.abs(now - earlier)[:2].max(axis=0) < method.tolerance) | (step == _MOST_STEPS)
        ends[..., moving[done]] = [states[:, done] for states in (earlier, before, now)]
        moving, gains, thresholds = moving[~done], gains[~done], thresholds[~done]
        before, now = before[:, ~done], now[:, ~done]
        if not moving.size:
            break
    return ends.reshape(3, 3, len(_STARTS), *g.shape)


def _log_growth(net: RandomNetwork, g: Array, mean: Array, variance: Array) -> tuple[Array, Array]:
    """ln ρ, and the logarithm of the larger eigenvalue of the map of m and q, at a steady law."""
    mean, variance = g * mean, g * g * variance  # of g·u
    log_squared_slope, _, _ = _weighted_by_slope(mean, variance, power=2)
    log_mean_slope, x, weights = _weighted_by_slope(mean, variance, power=1)
    # The derivatives of m and q, over E f′, by the mean and by the variance of g·u.
    by_mean = np.stack([np.ones_like(g), np.vecdot(weights, 2 * x)], axis=-1)
    by_variance = np.stack([np.vecdot(weights, f) for f in (1 - 2 * x, x * (4 - 6 * x))], axis=-1)
    columns = [net.j_bar * by_mean, net.sigma_j**2 * g[:, None] * by_variance]
    largest = np.abs(np.linalg.eigvals(np.stack(columns, axis=-1))).max(axis=-1)
    with np.errstate(divide="ignore"):
        return np.log(net.sigma_j * g) + log_squared_slope / 2, np.log(g * largest) + log_mean_slope


def _weighted_by_slope(mean: Array, variance: Array, power: int) -> tuple[Array, Array, Array]:
    """ln E f_1′(a)^power for a ~ N(mean, variance), then a rule for x = f_1(a) under that weight.

    In a saturated network the weight lies far out in the Gaussian's tail, so the rule is moved
    there: f_1′ falls as exp(−2|a|), which shifts the peak towards 0 by 2 × power × variance.
    """
    pull = np.clip(mean / (variance + 1e-100), -2 * power, 2 * power)[:, None]
    centre = mean[:, None] - pull * variance[:, None]
    a, weights = gaussian_rule(centre[:, 0], variance, 1)
    density_ratio = pull * (a - (mean[:, None] + centre) / 2)
    with np.errstate(divide="ignore"):
        logs = np.log(weights) + density_ratio + power * log_slope(a)
    total = logsumexp(logs, axis=-1)
    return total, unit_transfer(a), np.exp(logs - total[:, None])
