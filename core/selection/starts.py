"""Starting points for the search. None needs β or a, which the descent fits first.

Each function takes one θ per sample, as (R, D), and returns hidden units, as (R, S, k, d + 1).
Random numbers are shared by the samples, so a sample's starts do not depend on the others.
"""

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from .problem import Problem
from .space import Space, split, weight_norms

POOL, LARGEST_POOL = 64, 1024  # candidate units for one input, and for many
SPREAD = 3  # the slope of spread units


def grown(problem: Problem, theta: Array, samples: Array, count: int, rng: Generator) -> Array:
    """θ and one more unit: the most promising of a random pool, in each of `count` regions."""
    per_region = -(-min(POOL * problem.space.d**2, LARGEST_POOL) // count)
    pool = _pool(problem.space, count * per_region, rng)
    gains = problem.gains(theta, samples, pool).reshape(len(theta), count, per_region)
    chosen = pool[gains.argmax(axis=2) + per_region * np.arange(count)]
    return _with(split(theta, problem.space.d)[1], chosen)


def twinned(space: Space, theta: Array, count: int, rng: Generator) -> Array:
    """θ and a near copy of one of its units. Such a pair can part, or form a ridge."""
    units = split(theta, space.d)[1]
    copies = units[:, rng.permutation(units.shape[1])[:count]]
    return _with(units, copies + 0.3 * rng.standard_normal(copies.shape[1:]))


def pruned(space: Space, theta: Array) -> Array:
    """θ without each of its units in turn."""
    units = split(theta, space.d)[1]
    k = units.shape[1]
    return units[:, np.nonzero(~np.eye(k, dtype=bool))[1].reshape(k, k - 1)]


def jogged(space: Space, theta: Array, count: int, rng: Generator) -> Array:
    """θ with its units softened and jogged: a sharp unit feels too few rows to move far.

    Up to half of these starts also have one unit drawn anew.
    """
    units = split(theta, space.d)[1]
    scale = _steepness(space)
    soft = units * np.minimum(1, 2 * scale / weight_norms(units))[..., None]
    jogs = 0.5 * scale * rng.standard_normal((count, *units.shape[1:]))
    moved = soft[:, None] + jogs
    for start, unit in enumerate(rng.permutation(units.shape[1])[: count // 2]):
        moved[:, start, unit] = 2 * jogs[start, unit]
    return np.asarray(moved)


def fresh(space: Space, theta: Array, count: int, rng: Generator) -> Array:
    """Random units, as many as θ has.

    With one or two inputs, gentle units all look alike, so most starts spread steeper ones out.
    """
    samples, k, width = split(theta, space.d)[1].shape
    units = rng.standard_normal((count, k, width))
    if space.d <= 2:
        for start in range(count // 3, count):
            units[start] = SPREAD * _across(space, k, 3, rng)
    return np.broadcast_to(_steepness(space) * units, (samples, *units.shape))


def _steepness(space: Space) -> int:
    """The logistic function is tanh at half the slope."""
    return 2 if space.activation == "logistic" else 1


def _with(units: Array, extra: Array) -> Array:
    return np.concatenate([units[:, None].repeat(extra.shape[1], axis=1), extra[:, :, None]], 2)


def _across(space: Space, count: int, width: float, rng: Generator) -> Array:
    """Units (b, w) with ‖w‖ = 1, turning at places that run in order across this width."""
    directions = rng.standard_normal((count, space.d))
    directions[:, 0] = np.abs(directions[:, 0])
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    centres = width * ((np.arange(count) + rng.random(count)) / count - 0.5)
    return np.column_stack([-centres, directions])


def _pool(space: Space, count: int, rng: Generator) -> Array:
    """Units across the inputs, from gentle to as sharp as allowed."""
    units = _across(space, count, 5, rng)
    sharpest = space.bound / np.abs(units).max(axis=1)
    slopes = np.minimum(sharpest, (2 * space.bound) ** rng.random(count))
    return np.asarray(units * slopes[:, None])
