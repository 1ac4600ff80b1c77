"""Least squares within the compact set, by the Levenberg–Marquardt method.

With Jacobian J, residual r and damping λ, a step δ solves

    (JᵀJ + λ n I) δ = Jᵀr

among the steps that stay in the set. β and a, which enter linearly, are then refitted to the
moved units; that follows the curved valleys of an oversized network in far fewer steps. λ follows
the ratio ρ of the actual fall in RSS to the promised one (Nielsen's rule).
"""

from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import in_place, kernel
from .algebra import dot, factorise, solve_lower, solve_upper
from .problem import Problem, fill_gram, grain, workspace

GRACE = 2  # steps before a start's pace is judged
LEAST_DAMPING = 1e-13  # below this, rounding would decide the step
WALLS = 4  # that one step may slide along
TOUCH = 1e-9  # the relative distance at which a parameter is against a wall
WORK_PER_PAUSE = 10**10  # steps × rows × D²: about a tenth of a second

# How far one start has come.
_PROGRESS = np.dtype(
    [("rss", float), ("damping", float), ("steps", int), ("done", bool), ("converged", bool)],
    align=True,
)


class Effort(NamedTuple):
    """A descent has converged once a step promises less than `tolerance` in log-likelihood."""

    damping: float  # the first λ
    steps: int
    tolerance: float


class Fit(NamedTuple):
    theta: Array
    rss: float
    converged: bool


def race(
    problem: Problem, starts: Array, effort: Effort, to_beat: float = np.inf
) -> Generator[None, None, Fit]:
    """Move each row of `starts` downhill, and return the best. Long work pauses at a yield.

    A start is dropped when, at its present pace, it would pass neither the leader nor the RSS
    `to_beat` in the steps left.
    """
    progress = np.zeros(len(starts), _PROGRESS)
    steps_per_pause = max(8, WORK_PER_PAUSE // (problem.rows * starts.shape[1] ** 2))
    winner = -1
    while winner < 0:
        winner = _advance(problem, starts, progress, effort, to_beat, steps_per_pause)
        yield
    rss, *_, converged = progress.item(winner)
    return Fit(starts[winner], rss, bool(converged))


@kernel
def _advance(
    problem: Problem, starts: Array, progress: Array, effort: Effort, to_beat: float, steps: int
) -> int:
    """Take up to `steps` more steps. Return the winner, or −1 if the race is not over."""
    size, z = starts.shape[1], workspace(problem, starts.shape[1] + 1)
    square, scratch = (len(z), len(z)), np.zeros((len(z) + WALLS + 3, len(z)))
    memory = z, np.zeros(square), np.zeros(square), np.empty(size), np.empty(size), scratch
    winner = 0
    for index in range(len(starts)):
        start = progress[index]
        if not start.done and steps > 0:
            steps -= _descend(problem, starts[index], start, effort, to_beat, steps, memory)
        if not start.done:
            return -1
        if start.rss < progress[winner].rss:
            winner = index
        to_beat = min(to_beat, start.rss)
    return winner


@in_place
def _descend(
    problem: Problem,
    theta: Array,
    start: Any,
    effort: Effort,
    to_beat: float,
    steps: int,
    memory: tuple[Array, ...],
) -> int:
    """Move θ by up to `steps` steps, keeping its progress in `start`. Return how many it took."""
    z, gram, trial_gram, trial, step, scratch = memory
    size, taken = len(theta), 0
    if not start.steps:
        start.damping = effort.damping
    start.rss = _settle(problem, theta, z, gram, step, scratch)
    while taken < steps and not start.done:
        ridge = start.damping * problem.n
        promised = _step(problem, theta, ridge, gram, step, scratch)
        # A start that cannot keep the pace even on this promise is not worth a pass over the rows.
        steps_left = effort.steps - start.steps
        pace_needed = (start.rss - to_beat) / steps_left if start.steps + 1 >= GRACE else 0.0
        if promised < pace_needed:
            start.done = True
            break
        damped = ridge * dot(step, step)  # the damping's share of that
        for p in range(size):
            trial[p] = theta[p] + step[p]
        fall = start.rss - _settle(problem, trial, z, trial_gram, step, scratch)
        if fall > 0:
            for p in range(size):
                theta[p] = trial[p]
            gram, trial_gram, start.rss = trial_gram, gram, trial_gram[size, size]
            rho = min(fall / promised, 1.0)
            start.damping = max(start.damping * max(0.2, 1 - (2 * rho - 1) ** 3), LEAST_DAMPING)
        else:
            rho, fall = 0.0, 0.3 * promised  # what a shorter step may gain
            start.damping *= 4
        taken, start.steps = taken + 1, start.steps + 1

        # A short step shows convergence only if it is not the damping that keeps it short.
        held_back = rho >= 0.5 and 5 * damped > promised
        is_short = promised < effort.tolerance * grain(problem, start.rss)
        start.converged = is_short and (start.damping == LEAST_DAMPING or not held_back)
        start.done = start.converged or fall < pace_needed or start.steps == effort.steps
    return taken


@in_place
def _settle(
    problem: Problem, theta: Array, z: Array, gram: Array, step: Array, scratch: Array
) -> float:
    """Move θ into the set and refit β and a. Return its RSS, with its normal equations in `gram`.

    The residual is linear in β and a, so the equations follow them with no pass over the rows.
    """
    size, d = len(theta), problem.blocks.shape[1] - 2
    k, pull, ridge = size // (d + 2), gram[size], LEAST_DAMPING * problem.n
    _project(problem, theta)
    fill_gram(problem, theta, z, gram)
    _step(problem, theta, ridge, gram, step[: k + 1], scratch)
    for i in range(k + 1):
        change = min(max(theta[i] + step[i], -problem.bound), problem.bound) - theta[i]
        theta[i] += change
        # The ridge outweighs the rounding in this update, which must never flatter a point.
        pull[size] += change * (change * (gram[i, i] + ridge) - 2 * pull[i])
        for p in range(size):
            pull[p] -= change * gram[max(p, i), min(p, i)]
    for i in range(k):  # put in the factors a_i that `linearise` left out
        for p in range(k + 1 + i * (d + 1), k + 1 + (i + 1) * (d + 1)):
            for q in range(p + 1):
                gram[p, q] *= theta[1 + i]
            for q in range(p, size + 1):
                gram[q, p] *= theta[1 + i]
    pull[size] = abs(pull[size])
    return float(pull[size])


@in_place
def _step(
    problem: Problem, theta: Array, ridge: float, gram: Array, step: Array, scratch: Array
) -> float:
    """Fill in the step δ of the first len(step) parameters. Return the fall in RSS it promises.

    With L Lᵀ = JᵀJ + ridge · I and u = Lᵀδ, the best step is u = L⁻¹Jᵀr. If it crosses a wall
    of the set, the best step that ends on that wall is the nearest u that does.
    """
    size, pull, lower, normals = len(step), gram[len(theta)], scratch, scratch[len(gram) :]
    ridges, best, shift = scratch[-1, :size], scratch[-2, :size], scratch[-3, :size]
    for p in range(size):
        held = theta[p] * np.sign(pull[p]) >= problem.bound * (1 - TOUCH)
        ridges[p], best[p], shift[p] = np.inf if held else ridge, pull[p], 0
    factorise(gram, ridges, size, lower)
    solve_lower(lower, size, best)
    for wall in range(WALLS + 1):
        for p in range(size):
            step[p] = best[p] + shift[p]
        solve_upper(lower, size, step)
        if wall == WALLS:
            break
        normal = normals[wall, :size]
        excess = _first_wall(problem, theta, step, normal)
        if not excess:
            break
        solve_lower(lower, size, normal)
        for met in range(wall):  # stay on the walls already met
            earlier = normals[met, :size]
            share = dot(normal, earlier) / dot(earlier, earlier)
            for p in range(size):
                normal[p] -= share * earlier[p]
        length = dot(normal, normal)
        if not length > 0:
            break
        for p in range(size):
            shift[p] -= normal[p] * excess / length
    return abs(dot(best, best) - dot(shift, shift)) + ridge * dot(step, step)


@in_place
def _first_wall(problem: Problem, theta: Array, step: Array, normal: Array) -> float:
    """How far θ + step lies past the first wall on its way, or 0. Fills in the wall's `normal`."""
    first, share, excess = 0, np.inf, 0.0
    for p in range(len(step)):
        normal[p] = 0
        past = abs(theta[p] + step[p]) - problem.bound
        if past > problem.bound * TOUCH and 1 - past / abs(step[p]) < share:
            first, share, excess = p, 1 - past / abs(step[p]), past
    if excess:
        normal[first] = np.sign(step[first])
        return excess
    d = problem.blocks.shape[1] - 2
    for start in range(len(theta) // (d + 2) + 2, len(step), d + 1):  # each w_i
        before = after = along = 0.0
        for p in range(start, start + d):
            before += theta[p] ** 2
            after += (theta[p] + step[p]) ** 2
            along += theta[p] * (theta[p] + step[p])
        if after < problem.eta**2 * (1 - 1e-6):
            for p in range(start, start + d):
                normal[p] = -theta[p] / np.sqrt(before)
            return float(problem.eta - along / np.sqrt(before))
    return 0.0


@in_place
def _project(problem: Problem, theta: Array) -> None:
    """Move θ into the set."""
    for p in range(len(theta)):
        theta[p] = min(max(theta[p], -problem.bound), problem.bound)
    d = problem.blocks.shape[1] - 2
    for start in range(len(theta) // (d + 2) + 2, len(theta), d + 1):
        w = theta[start : start + d]
        norm = np.sqrt(dot(w, w))
        if norm < problem.eta:
            for j in range(d):
                w[j] = problem.eta * (w[j] / norm if norm > 0 else 1 / np.sqrt(d))
