"""The orbit of one network, and the stretching of a small difference carried along it.

A difference v becomes diag(f_g′(u)) J v at each step. It soon points in the direction that grows
fastest, and the average logarithm of its growth is then the largest Lyapunov exponent.

With e = exp(−2 |g u|), the activation is 1 / (1 + e) or e / (1 + e), by the sign of u, and the
slope is 2 g e / (1 + e)². In a saturated network every e is too small for a double, so the largest
is factored out of them all, and its logarithm is added to that of the growth.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...arrays import Array
from ...compiled import exp, kernel
from .drawn import DrawnNetwork

_NEGLIGIBLE = 150.0  # e^−150 stands for anything smaller: no product is then subnormal, and slow
_LINE = 8  # doubles in a line of the processor's cache
_BLOCKS = 10


@dataclass(frozen=True, eq=False)
class Orbit:
    """`x` holds the last states, a row each. The other two have a value per step, from t = 1."""

    x: Array
    mean_activity: Array
    log_growth: Array


def follow(drawn: DrawnNetwork, g: float, steps: int, kept: int) -> Orbit:
    """Run for `steps` steps at the gain g, and keep the last `kept` of x(0), …, x(steps)."""
    size = len(drawn.start)
    orbit = Orbit(np.empty((kept, size)), np.empty(steps), np.empty(steps))
    orbit.x[:1] = drawn.start
    x, v = _on_cache_lines(np.array([drawn.start, _some_direction(size)]))
    weights = _on_cache_lines(drawn.weights)
    _advance(weights, drawn.thresholds, g, x, v, orbit.x, orbit.mean_activity, orbit.log_growth)
    return orbit


@kernel
def _advance(
    weights: Array,
    thresholds: Array,
    g: float,
    x: Array,
    v: Array,
    last_states: Array,
    mean_activity: Array,
    log_growth: Array,
) -> None:
    size, steps = len(thresholds), len(log_growth)
    gu, jv = np.empty(size), np.empty(size)
    for t in range(steps):
        least_depth = math.inf
        for i in range(size):
            jx_i = jv_i = 0.0
            for j in range(len(x)):
                jx_i += weights[i, j] * x[j]
                jv_i += weights[i, j] * v[j]
            gu[i], jv[i] = g * (jx_i - thresholds[i]), jv_i
            least_depth = min(least_depth, 2 * abs(gu[i]))

        largest_e = exp(-min(least_depth, _NEGLIGIBLE))
        activity = squared_length = 0.0
        for i in range(size):
            relative_e = exp(-min(2 * abs(gu[i]) - least_depth, _NEGLIGIBLE))
            e = largest_e * relative_e
            upper = 1 / (1 + e)
            x[i] = upper if gu[i] > 0 else e * upper
            v[i] = relative_e * upper * upper * jv[i]
            activity += x[i]
            squared_length += v[i] * v[i]

        length = math.sqrt(squared_length)
        mean_activity[t] = activity / size
        log_growth[t] = np.log(2 * g * length) - least_depth
        if length:
            for i in range(size):
                v[i] /= length
        row = t - steps + len(last_states)
        if row >= 0:
            for i in range(size):
                last_states[row, i] = x[i]


@lru_cache(maxsize=8)
def _some_direction(size: int) -> Array:
    """A unit vector that no symmetry of a network keeps from turning to the fastest direction."""
    v = np.random.default_rng(0).standard_normal(size)
    return np.asarray(v / np.linalg.norm(v))


def _on_cache_lines(rows: Array) -> Array:
    """A copy whose rows, padded with zeros, fill whole cache lines: J x takes a third less time."""
    height, width = len(rows), _LINE * math.ceil(rows.shape[1] / _LINE)
    room = np.zeros(height * width + _LINE)
    first = -room.ctypes.data // room.itemsize % _LINE
    padded = room[first : first + height * width].reshape(height, width)
    padded[:, : rows.shape[1]] = rows
    return padded


@lru_cache(maxsize=8)
def fading_weights(count: int) -> Array:
    """Weights for a mean over time, which fade to nothing at both ends.

    On a cycle or a torus a plain mean is off by 1/steps, from the unfinished last turn. This one
    converges faster than any power, which is what tells a zero exponent from a small one.
    """
    place = (np.arange(count) + 0.5) / count
    weights = np.exp(-1 / (place * (1 - place))) + 1e-100  # 0 × −∞ would be undefined
    return np.asarray(weights / weights.sum())


def exponent_of(log_growth: Array) -> tuple[Array, Array]:
    """The exponent over the second half of a run, and its standard error between blocks.

    Time is the last axis.
    """
    measured = log_growth[..., log_growth.shape[-1] // 2 :]
    length = measured.shape[-1] // _BLOCKS
    blocks = measured[..., -_BLOCKS * length :].reshape(*measured.shape[:-1], _BLOCKS, length)
    means = np.vecdot(blocks, fading_weights(length))
    means[~np.isfinite(means).all(axis=-1)] = 0
    exponent = np.vecdot(measured, fading_weights(measured.shape[-1]))
    return exponent, means.std(axis=-1, ddof=1) / math.sqrt(_BLOCKS)


def second_half(series: Array) -> Array:
    """What is measured: the first half of a run is left to the transient."""
    return series[len(series) // 2 :]
