"""One least-squares problem, and the sums over its rows that the search needs.

Sums run over fixed blocks of rows, so working memory does not grow with the sample.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..compiled import in_place, inlined, kernel, tanh
from .algebra import add_products, aligned_zeros, tiled
from .space import Space

BLOCK = 256  # rows, at most: a block's Jacobian stays in the processor's nearest caches
LANES = 8  # a block is a whole number of the widest vectors
BINS_PER_BOUND = 6.4  # the sharpest unit allowed is then nearly straight across a bin
THINNING = 4
FINE_ROWS = 20_000  # up to here, tolerances are in plain units of log-likelihood
GAINS = {"tanh": 1.0, "logistic": 0.5}


class Problem(NamedTuple):
    """Standardised rows, and the set in which a network is fitted to them."""

    blocks: Array  # (blocks, d + 2, rows of a block): the row's weight, x_1 … x_d, then y
    n: int
    unseen_rss: float  # the part of RSS that binning has taken out of the rows
    least_variance: float  # σ² counts as at least this
    bound: float
    eta: float
    gain: float  # φ(s) = 1 − gain + gain · tanh(gain · s): 1 for tanh, ½ for the logistic

    @property
    def d(self) -> int:
        return int(self.blocks.shape[1] - 2)

    @property
    def rows(self) -> int:
        """How many rows each sum runs over."""
        return int(self.blocks.shape[0] * self.blocks.shape[2])


def problem_of(space: Space, columns: Array, y: Array, least_variance: float) -> Problem:
    """The problem on `columns` (d, n) and `y`."""
    blocks, gain = _in_blocks(np.ones(len(y)), columns, y), GAINS[space.activation]
    return Problem(blocks, len(y), 0.0, least_variance, float(space.bound), float(space.eta), gain)


def condensed(problem: Problem, columns: Array, y: Array) -> Problem:
    """The problem to search on. It has nearly the same minima, and with one input few rows.

    Its values are rounded, for a search is chaotic: the last bits that a change of units leaves
    in standardised data would lead it elsewhere.
    """
    columns, y = (values.astype(np.float32).astype(float) for values in (columns, y))
    weights, unseen, bins = np.ones(len(y)), 0.0, round(BINS_PER_BOUND * max(problem.bound, 5))
    if len(columns) == 1 and len(y) > 2 * bins:
        weights, columns, y, unseen = _binned(columns[0], np.arcsinh(columns[0]), y, bins)
    return problem._replace(blocks=_in_blocks(weights, columns, y), unseen_rss=unseen)


def thinned(problem: Problem, rng: Generator) -> Problem:
    """One row at random from each run of THINNING rows."""
    count = problem.rows // THINNING
    rows = THINNING * np.arange(count) + rng.integers(THINNING, size=count)
    block, t = np.divmod(rows, problem.blocks.shape[2])
    kept = np.ascontiguousarray(problem.blocks[block, :, t].T)
    return problem._replace(
        blocks=_in_blocks(kept[0], kept[1:-1], kept[-1]),
        n=problem.n // THINNING,
        unseen_rss=problem.unseen_rss / THINNING,
    )


@kernel
def _in_blocks(weights: Array, columns: Array, y: Array) -> Array:
    """The last block is filled with copies of the first rows, of weight 0."""
    d, n = columns.shape
    count = -(-n // BLOCK)
    length = -(-n // (count * LANES)) * LANES
    blocks = aligned_zeros(count * (d + 2), length).reshape(count, d + 2, length)
    for block in range(count):
        for t in range(length):
            row = block * length + t
            if row < n:
                blocks[block, 0, t] = weights[row]
            else:
                row %= n
            for j in range(d):
                blocks[block, 1 + j, t] = columns[j, row]
            blocks[block, d + 1, t] = y[row]
    return blocks


@kernel
def _binned(x: Array, place: Array, y: Array, bins: int) -> tuple[Array, Array, Array, float]:
    """Two weighted points per bin, with the mean, spread and regression line of the bin's rows.

    For any function that is straight across each bin, RSS falls by a constant, returned last.
    Bins are even in `place`, and so widen away from 0, where the bound on b keeps units gentle.
    """
    low = high = place[0]
    for value in place:
        low, high = min(low, value), max(high, value)
    sums, unseen = np.zeros((bins, 5)), 0.0
    for t in range(len(x)):
        index = min(int(bins * (place[t] - low) / (high - low + 1e-9)), bins - 1)
        for m, term in enumerate((1.0, x[t], y[t], x[t] * x[t], x[t] * y[t])):
            sums[index, m] += term
        unseen += y[t] * y[t]
    filled = np.flatnonzero(sums[:, 0])
    size = 2 * len(filled)
    weights, points, values = np.empty(size), np.empty((1, size)), np.empty(size)
    for t in range(size):
        count, x_sum, y_sum, xx_sum, xy_sum = sums[filled[t // 2]]
        x_mean, y_mean, side = x_sum / count, y_sum / count, 2 * (t % 2) - 1
        spread = np.sqrt(max(xx_sum / count - x_mean**2, 0.0))
        rise = (xy_sum / count - x_mean * y_mean) / spread if spread > 1e-6 else 0.0
        weights[t] = np.sqrt(count / 2)
        points[0, t], values[t] = x_mean + side * spread, y_mean + side * rise
        unseen -= count / 2 * values[t] ** 2
    return weights, points, values, max(unseen, 0.0)


@inlined
def grain(problem: Problem, rss: float) -> float:
    """The fall in RSS that is worth one unit of log-likelihood, 2σ², or more on a large sample.

    Where the model is only close to the truth, every difference between two fits grows with n.
    """
    return 2 * max(rss / problem.n, problem.least_variance) * max(1, problem.n / FINE_ROWS)


@in_place
def respond(block: Array, unit: Array, gain: float, output: Array, slope: Array) -> None:
    """φ(s) and φ′(s) at s = b + w·x for the unit (b, w), each times the row's weight."""
    b, w = unit[0], unit[1]
    for t in range(len(output)):
        output[t] = b + w * block[1, t]
    for j in range(2, len(unit)):
        w = unit[j]
        for t in range(len(output)):
            output[t] += w * block[j, t]
    for t in range(len(output)):
        h, weight = tanh(gain * output[t]), block[0, t]
        output[t] = weight * (1 - gain + gain * h)
        slope[t] = weight * gain * gain * (1 - h * h)


@in_place
def linearise(block: Array, theta: Array, gain: float, z: Array) -> None:
    """Fill z with a line for each parameter's ∂F/∂θ, and a last for the residual y − F.

        ∂F/∂β = 1      ∂F/∂a_i = φ(s_i)      ∂F/∂b_i = a_i φ′(s_i)      ∂F/∂w_ij = a_i φ′(s_i) x_j

    The factors a_i are left out, for the descent to put in once it has refitted them.
    """
    d, length = len(block) - 2, block.shape[1]
    k, residual = len(theta) // (d + 2), z[len(theta)]
    for t in range(length):
        z[0, t] = block[0, t]
        residual[t] = block[0, t] * (block[d + 1, t] - theta[0])
    for i in range(k):
        first = k + 1 + i * (d + 1)
        a, output, slope = theta[1 + i], z[1 + i], z[first]
        respond(block, theta[first : first + d + 1], gain, output, slope)
        for t in range(length):
            residual[t] -= a * output[t]
        for j in range(1, d + 1):
            line = z[first + j]
            for t in range(length):
                line[t] = slope[t] * block[j, t]


@kernel
def workspace(problem: Problem, lines: int) -> Array:
    return aligned_zeros(tiled(lines), problem.blocks.shape[2])


@in_place
def fill_gram(problem: Problem, theta: Array, z: Array, gram: Array) -> None:
    """The lower triangle of z zᵀ over all rows: JᵀJ, then Jᵀr in the last line, then RSS."""
    for p in range(len(gram)):
        for q in range(tiled(p + 1)):
            gram[p, q] = 0
    gram[len(theta), len(theta)] = problem.unseen_rss
    for index in range(len(problem.blocks)):  # iterating over the array would lose vector speed
        linearise(problem.blocks[index], theta, problem.gain, z)
        add_products(z, z, gram, True)
