"""Least squares within the compact set, from many starting points at once.

The method is Levenberg–Marquardt. With Jacobian J, residual r and damping λ, a step solves
(JᵀJ + λ n I) δ = Jᵀr over the parameters not held at a bound, and is projected into the set.
β and a, which enter linearly, are then refitted to the moved units; that follows the curved
valleys of an oversized network in far fewer steps. λ follows the ratio of the actual fall in RSS
to the predicted one (Nielsen's rule).
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from . import limits
from .problem import Problem, diagonal
from .space import Space, split, weight_norms

RIGID = 1e30  # on the diagonal, holds a parameter still
GRACE = 2  # steps before a start can be judged


class Minima(NamedTuple):
    """The best point reached for each sample."""

    theta: Array
    rss: Array
    converged: Array


def noise_variance(problem: Problem, rss: Array) -> Array:
    """An estimate of σ², which turns a change in RSS into one in log-likelihood."""
    return rss / problem.rows + limits.SMALLEST_VARIANCE


def descend(
    problem: Problem,
    samples: Array,
    starts: Array,
    damping: Array | float,
    *,
    steps: int,
    tolerance: float,
    to_beat: Array | float = np.inf,
) -> Minima:
    """Race `starts` (len(samples), S, D) on their samples, and return each sample's winner.

    A start stops once a step promises less than `tolerance` in log-likelihood, or when at its
    present pace it would not pass its sample's leader, or the RSS `to_beat`, in the steps left.
    """
    space, (count, width, size) = problem.space, starts.shape
    live = np.arange(count * width)
    owner, damping = samples.repeat(width), (np.ones((count, width)) * damping).ravel()
    theta = space.project(starts).reshape(-1, size)
    gram = _refit_linear(problem, theta, owner)
    final, final_rss, converged = theta.copy(), gram[:, -1, -1].copy(), np.zeros(len(live), bool)
    rss, least_damping = final_rss.copy(), 1e-13 if problem.precise else 1e-7
    for index in range(steps):
        step, promised, damped = _step(problem, theta, gram, damping)
        trial = space.project(theta + step)
        trial_gram = _refit_linear(problem, trial, owner)
        gain = rss - trial_gram[:, -1, -1]
        quality = np.minimum(np.maximum(gain, 0) / (promised + 1e-100), 1)
        change = np.maximum(0.2, 1 - (2 * quality - 1) ** 3)
        if len(failed := (gain <= 0).nonzero()[0]):
            trial[failed], trial_gram[failed] = theta[failed], gram[failed]
            change[failed], gain[failed] = 4, 0.3 * promised[failed]  # what a retry may gain
        theta, gram, rss = trial, trial_gram, trial_gram[:, -1, -1]
        final[live], final_rss[live] = theta, rss
        damping = np.maximum(damping * change, least_damping)

        done = promised < 2 * tolerance * noise_variance(problem, rss)
        if np.count_nonzero(done):
            # A short step shows convergence only if it is not the damping that keeps it short.
            done &= (quality < 0.5) | (5 * damped <= promised) | (damping == least_damping)
            converged[live] = done
        if width > 1 and index >= GRACE:
            leader = np.minimum(to_beat, final_rss.reshape(count, width).min(axis=1))
            done |= rss - (steps - index) * gain > leader[live // width]
        if np.count_nonzero(done):
            if not len(on := (~done).nonzero()[0]):
                break
            live, owner, damping, rss = live[on], owner[on], damping[on], rss[on]
            theta, gram = theta[on], gram[on]
    winners = final_rss.reshape(count, width).argmin(axis=1) + width * np.arange(count)
    return Minima(final[winners], final_rss[winners], converged[winners])


@cache
def _amplitudes(k: int, d: int) -> Array:
    """For each of the units' parameters in θ, where its a_i is."""
    return np.hstack([np.arange(k + 1), np.arange(1, k + 1).repeat(d + 1)])


def _solve(matrices: Array, vectors: Array) -> Array:
    return np.asarray(np.linalg.solve(matrices, vectors[..., None])[..., 0])


def _step(problem: Problem, theta: Array, gram: Array, damping: Array) -> tuple[Array, ...]:
    """The step δ, the fall in RSS that it promises, and the damping's share λ n ‖δ‖² of that."""
    space = problem.space
    k = theta.shape[1] // (space.d + 2)
    # The Gram matrix leaves out each unit's factor a_i, so the unknowns are δ times that factor.
    factor = theta.take(_amplitudes(k, space.d), axis=1) + 1e-20
    factor[:, : k + 1] = 1
    pull, ridge = gram[:, -1, :-1], damping * gram[:, 0, 0]
    held = theta * np.sign(pull * factor) >= space.bound * (1 - 1e-9)
    matrix = gram[:, :-1, :-1].copy()
    # The relative term keeps the matrix regular where a wild input makes the ridge vanish.
    entries = diagonal(matrix)
    entries += np.where(held, RIGID, ridge[:, None] / factor**2 + 1e-14 * entries)
    step = _solve(matrix, pull) / factor
    force, rows = pull, np.arange(len(theta))
    # Projection alone spoils a step that leaves the set. So tie it to the first boundary it
    # meets and solve again, for the other parameters to make up the difference. That pays only
    # for the last digits.
    for _ in range(2 if problem.precise else 0):
        rows = rows[_leaves(space, theta[rows] + step[rows])]
        if not len(rows):
            break
        normal, distance = _first_boundary(space, theta[rows], step[rows])
        normal /= factor[rows]
        spring = normal * (1e5 * gram[rows, 0, :1] / np.vecdot(normal, normal)[:, None])
        force = force.copy()
        matrix[rows] += spring[:, :, None] * normal[:, None]
        force[rows] += spring * distance[:, None]
        step[rows] = _solve(matrix[rows], force[rows]) / factor[rows]
    damped = ridge * np.vecdot(step, step)
    return step, np.abs(np.vecdot(step * factor, pull)) + damped, damped


def _leaves(space: Space, theta: Array) -> Array:
    short = weight_norms(split(theta, space.d)[1]) < space.eta * (1 - 1e-3)
    return np.asarray((np.abs(theta) > space.bound * (1 + 1e-5)).any(axis=1) | short.any(axis=1))


def _first_boundary(space: Space, theta: Array, step: Array) -> tuple[Array, Array]:
    """The outward normal of the first boundary that each step meets, and the distance to it."""
    rows, normal = np.arange(len(theta)), np.zeros(theta.shape)
    room = space.bound * (1 + 1e-6) - np.sign(step) * theta
    first = (np.abs(step) / room).argmax(axis=1)
    normal[rows, first], distance = np.sign(step[rows, first]), room[rows, first]
    norms = weight_norms(split(theta + step, space.d)[1])
    for row in np.flatnonzero(norms.min(axis=1) < space.eta * (1 - 1e-3)):
        unit = norms[row].argmin()
        w = split(theta[row], space.d)[1][unit, 1:]
        normal[row], distance[row] = 0, np.linalg.norm(w) - space.eta * (1 - 1e-6)
        split(normal[row], space.d)[1][unit, 1:] = -w / np.linalg.norm(w)
    return normal, distance


def _refit_linear(problem: Problem, theta: Array, owner: Array) -> Array:
    """Move β and a in `theta` towards their best values, and return its Gram matrix.

    The residual is linear in them, so the last row is brought up to date without the data.
    """
    gram, bound = problem.gram(theta, owner), problem.space.bound
    m = theta.shape[1] // (problem.space.d + 2) + 1
    linear, pull = theta[:, :m], gram[:, -1, :m]
    ridge = (1e-13 if problem.precise else 1e-6) * gram[:, 0, :1]
    matrix = gram[:, :m, :m].copy()
    diagonal(matrix)[:] += np.where(np.abs(linear) >= bound * (1 - 1e-9), RIGID, ridge)
    step = _solve(matrix, pull)
    room = bound + 1e-12 - np.sign(step) * linear
    step /= np.maximum.reduce(np.abs(step) / room, axis=1, keepdims=True, initial=1)
    linear += step
    gram[:, -1] -= np.matvec(gram[:, :, :m], step)
    # The ridge term outweighs the rounding in this update, which must never flatter a point.
    gram[:, -1, -1] = np.abs(gram[:, -1, -1] - np.vecdot(pull - ridge * step, step))
    return gram
