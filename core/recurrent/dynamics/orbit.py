"""The orbit of one network, and the stretching of a small difference carried along it.

A difference v becomes diag(f_g′(u)) J v at each step. It soon points in the direction that grows
fastest, and the average logarithm of its growth is then the largest Lyapunov exponent.
"""

from collections.abc import Iterator

import numpy as np

from ...arrays import Array
from .drawn import DrawnNetwork, slope

_VALUES_AT_A_TIME = 20_000  # what stays in the processor's cache
_BLOCKS = 10


def follow(
    drawn: DrawnNetwork, steps: int, gains: Array | None = None
) -> Iterator[tuple[Array, Array]]:
    """Successive pieces of x(1), …, x(steps), each with the logarithms of the growth.

    Time is the first axis and neurons the last; given `gains`, these lie in between.
    """
    x, g = drawn.start, None
    if gains is not None:
        x = np.tile(x, (len(gains), 1))
        g = np.repeat(gains.astype(x.dtype)[:, None], x.shape[1], axis=1)
    difference = x / np.linalg.norm(drawn.start)
    # Rounding makes saturated slopes zero. A floor keeps the difference alive past such a step.
    floor = np.finfo(x.dtype).tiny ** 0.4
    columns, piece = drawn.weights.T, max(_VALUES_AT_A_TIME // x.size, 1)
    for done in range(0, steps, piece):
        states = np.empty((min(piece, steps - done), *x.shape), x.dtype)
        for time in range(len(states)):
            states[time] = x = drawn.step(x, g)
        slopes = slope(states, drawn.net.g if g is None else g)
        slopes += floor
        growth = np.empty(states.shape[:-1])
        for time, slopes_now in enumerate(slopes):
            difference = difference @ columns
            difference *= slopes_now
            growth[time] = length = np.sqrt(np.vecdot(difference, difference))
            difference /= (length + floor * floor)[..., None]
        yield states, np.log(growth, out=np.full_like(growth, -np.inf), where=growth > 1e4 * floor)


def smooth_mean(values: Array) -> Array:
    """The mean over the first axis, with weights that fade to nothing at both ends.

    On a cycle or a torus a plain mean is off by 1/steps, from the unfinished last turn. This one
    converges faster than any power, which is what tells a zero exponent from a small one.
    """
    place = (np.arange(len(values)) + 0.5) / len(values)
    weights = np.exp(-1 / (place * (1 - place))) + 1e-300  # 0 × −∞ would be undefined
    return np.asarray(np.einsum("t,t...->...", weights / weights.sum(), values))


def exponent_of(log_growth: Array) -> tuple[Array, Array]:
    """The exponent over the second half of a run, and its standard error between blocks."""
    measured = second_half(log_growth)
    blocks = np.array([smooth_mean(block) for block in np.array_split(measured, _BLOCKS)])
    finite = np.where(np.isfinite(blocks).all(axis=0), blocks, 0)
    return smooth_mean(measured), finite.std(axis=0, ddof=1) / np.sqrt(_BLOCKS)


def second_half(series: Array) -> Array:
    """What is measured: the first half of a run is left to the transient."""
    return series[len(series) // 2 :]
