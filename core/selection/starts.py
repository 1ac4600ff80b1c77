"""Starting points for the descent. Each is a row θ, whose β and a the descent refits first."""

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..compiled import kernel
from .algebra import add_products, dot, factorise, solve_lower
from .problem import Problem, linearise, respond, workspace

POOL = 16  # candidate units for each grown start
GENTLE = 3.0  # a slope ‖w‖ at which a tanh unit still feels most of the rows
JOG = 0.3  # the size of a random nudge to b and w


@kernel
def upward(problem: Problem, smaller: Array, grown: int, rng: Generator) -> Array:
    """Starts with one unit more than `smaller`.

    First come `grown` that add the most promising of a pool of random units. The next adds a near
    copy of one of its own units: such a pair can part, or form a ridge. The last is all new.
    """
    d = problem.blocks.shape[1] - 2
    k = len(smaller) // (d + 2)
    starts = np.zeros((grown + 2, len(smaller) + d + 2))
    pool = _random_units(problem, grown * POOL, problem.bound, rng)
    falls = _promise(problem, smaller, pool)
    for index in range(grown + 1):
        for p in range(len(smaller)):
            starts[index, p + (p > k)] = smaller[p]  # the new a, at k + 1, is 0
        if index < grown:
            new = pool[index * POOL + np.argmax(falls[index * POOL : (index + 1) * POOL])]
        else:
            new = _unit(smaller, int(rng.random() * k), d) if k else pool[0]
        _jog(problem, new, _unit(starts[index], k, d), JOG * (index == grown), np.inf, rng)
    units = _random_units(problem, k + 1, GENTLE, rng)
    for p in range(units.size):
        starts[-1, k + 2 + p] = units.flat[p]
    return starts


@kernel
def downward(problem: Problem, larger: Array) -> Array:
    """`larger` without each of its units in turn."""
    d = problem.blocks.shape[1] - 2
    k = len(larger) // (d + 2) - 1
    starts = np.zeros((k + 1, len(larger) - d - 2))
    for dropped in range(k + 1):
        for p in range(k * (d + 1)):
            skip = d + 1 if p >= dropped * (d + 1) else 0
            starts[dropped, k + 1 + p] = larger[k + 2 + p + skip]
    return starts


@kernel
def sideways(problem: Problem, theta: Array, count: int, rng: Generator) -> Array:
    """θ softened and jogged, since a sharp unit feels too few rows to move far.

    Some units are drawn anew: fewer with many inputs, where a random direction is seldom of use.
    """
    d = problem.blocks.shape[1] - 2
    k = len(theta) // (d + 2)
    starts, new = np.zeros((count, len(theta))), _random_units(problem, count * k, GENTLE, rng)
    for index in range(count):
        share = rng.random() / d
        for i in range(k):
            moved = _unit(starts[index], i, d)
            if rng.random() < share:
                _jog(problem, new[index * k + i], moved, 0.0, np.inf, rng)
            else:
                _jog(problem, _unit(theta, i, d), moved, JOG, 1.0, rng)
    return starts


@kernel
def _unit(theta: Array, i: int, d: int) -> Array:
    """A view of (b_i, w_i)."""
    first = len(theta) // (d + 2) + 1 + i * (d + 1)
    return theta[first : first + d + 1]


@kernel
def _jog(
    problem: Problem, unit: Array, moved: Array, size: float, steepest: float, rng: Generator
) -> None:
    """Fill `moved` with `unit`, no steeper than `steepest`, plus noise of this `size`."""
    softening = min(1.0, steepest / problem.gain / np.sqrt(dot(unit[1:], unit[1:])))
    for j in range(len(unit)):
        moved[j] = softening * unit[j] + size / problem.gain * rng.standard_normal()


@kernel
def _random_units(problem: Problem, count: int, steepest: float, rng: Generator) -> Array:
    """Units (b, w) that each turn near a random row, with slopes from 1 to `steepest`."""
    blocks, d = problem.blocks, problem.blocks.shape[1] - 2
    units = np.empty((count, d + 1))
    for i in range(count):
        block, t = divmod(int(rng.random() * blocks.shape[0] * blocks.shape[2]), blocks.shape[2])
        b = square = 0.0
        for j in range(1, d + 1):
            units[i, j] = rng.standard_normal()
            b -= units[i, j] * blocks[block, j, t]
            square += units[i, j] ** 2
        slope = steepest ** rng.random() / problem.gain / np.sqrt(square)
        units[i, 0] = b + rng.standard_normal() / slope / 2
        for j in range(d + 1):
            slope = min(slope, problem.bound / abs(units[i, j]))
        for j in range(d + 1):
            units[i, j] *= slope
    return units


@kernel
def _promise(problem: Problem, theta: Array, candidates: Array) -> Array:
    """The fall in RSS if each candidate unit joined θ, whose own units may adjust to first order.

    For a candidate's output c and the residual r, both less their projections on the Jacobian,
    that is (c·r)² / (c·c).
    """
    size, count = len(theta), len(candidates)
    z, outputs = workspace(problem, size + 1), workspace(problem, count)
    gram, cross = np.zeros((len(z), len(z))), np.zeros((len(outputs), len(z)))
    squares, slope = np.zeros(count), np.empty_like(z[0])
    for index in range(len(problem.blocks)):
        block = problem.blocks[index]
        linearise(block, theta, problem.gain, z)
        for c in range(count):
            respond(block, candidates[c], problem.gain, outputs[c], slope)
            squares[c] += dot(outputs[c], outputs[c])
        add_products(z, z, gram, True)
        add_products(outputs, z, cross, False)
    k, ridge = size // (candidates.shape[1] + 1), 1e-5 * problem.n
    ridges, lower = np.full(size, 30 * ridge), np.zeros_like(gram)
    ridges[: k + 1] = ridge  # β and a adjust exactly, and the units only a little way
    factorise(gram, ridges, size, lower)
    pull, falls = gram[size, :size], np.empty(count)
    solve_lower(lower, size, pull)
    for c in range(count):
        shared = cross[c, :size]
        solve_lower(lower, size, shared)
        overlap = cross[c, size] - dot(shared, pull)
        falls[c] = overlap**2 / (abs(squares[c] - dot(shared, shared)) + ridge)
    return falls
