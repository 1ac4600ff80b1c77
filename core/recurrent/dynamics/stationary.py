"""Where the mean field ends up, and whether a large network is stable there.

At a steady law u ~ N(μ, v), the Jacobian's eigenvalues fill a disc of radius

    ρ = σ_J √(E f_g′(u)²)

and the largest Lyapunov exponent is ln ρ. But the map (m, q) → (m, q) need not have one steady
state, so it is iterated from three starts: the uniform one, all neurons off, and all neurons on.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Array
from ..network import RandomNetwork
from ..quadrature import gaussian_rule
from ..theory import UNIFORM_MOMENTS, potential_law
from .drawn import slope, unit_transfer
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


@dataclass(frozen=True)
class LongRun:
    """`radius` is ρ. Where the mean field has no single steady state, it is None."""

    phase: Phase
    radius: float | None


def long_run(net: RandomNetwork) -> LongRun:
    """What the mean field does as t → ∞."""
    phase, radius = phases(net, np.array(net.g), np.array(net.theta_bar))
    return LongRun(Phase(int(phase)), float(radius) if is_steady(phase) else None)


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
    return np.array([np.vecdot(weights, f) for f in (x, x * x, slope(x, 1) ** 2)])


EXACT = Method(exact_averages, 1e-9)


def phases(
    net: RandomNetwork, g: Array, theta_bar: Array, method: Method = EXACT
) -> tuple[Array, Array]:
    """The phase at each g and θ̄, and ρ at the state that the uniform start leads to."""
    earlier, before, now = _last_steps(net, g, theta_bar, method)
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
