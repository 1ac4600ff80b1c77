"""A stack of least-squares problems, and the sums over their rows that the search needs.

Sums run over fixed blocks of rows, one matrix product per network and block. So memory does not
grow with the rows, and a network's result does not depend on which others are computed with it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..activations import ACTIVATIONS
from ..arrays import Array
from .space import Space, split

CACHE_BYTES = 1_000_000  # working arrays stay within a core's own cache
BINS_PER_BOUND = 7  # the sharpest unit allowed is then nearly straight across a bin


def diagonal(matrices: Array) -> Array:
    """A writable view of the diagonals of a contiguous stack."""
    return matrices.reshape(len(matrices), -1)[:, :: matrices.shape[1] + 1]


@dataclass(frozen=True, eq=False)
class Problem:
    """R standardised samples of n rows. `owner` arguments say which sample each θ is fitted to."""

    space: Space
    design: Array  # (R, d + 1, n): the constant 1, then the inputs
    target: Array  # (R, n)
    weight: Array | None = None  # (R, n): the square root of how many rows each stands for

    @property
    def rows(self) -> int:
        return int(self.target.shape[1])

    @property
    def precise(self) -> bool:
        return bool(self.target.dtype == np.float64)

    def subsample(self, rows: Array) -> "Problem":
        return Problem(self.space, self.design.take(rows, axis=2), self.target.take(rows, axis=1))

    def rough(self) -> "Problem":
        """A cheaper problem with nearly the same minima: single precision, and one input binned."""
        bins = max(32, int(BINS_PER_BOUND * self.space.bound))
        if self.space.d == 1 and self.rows > 2.5 * bins:
            return Problem(self.space, *(part.astype(np.float32) for part in self._binned(bins)))
        return Problem(self.space, self.design.astype(np.float32), self.target.astype(np.float32))

    def _binned(self, bins: int) -> tuple[Array, Array, Array]:
        """Two points per bin, with the mean, spread and regression line of the bin's rows.

        For any function that is straight across each bin, RSS changes only by a constant. Bins
        widen away from 0, where the bound on b allows only gentler units.
        """
        x, y, samples = self.design[:, 1], self.target, len(self.target)
        place = np.arcsinh(x)
        place -= place.min(axis=1, keepdims=True)
        place *= bins / np.maximum(place.max(axis=1, keepdims=True), 1e-9)
        index = np.minimum(place.astype(int), bins - 1) + bins * np.arange(samples)[:, None]
        count = np.bincount(index.ravel(), minlength=samples * bins)

        def mean(values: Array) -> Array:
            return np.bincount(index.ravel(), values.ravel(), len(count)) / np.maximum(count, 1)

        def pair(centre: Array, half: Array | float) -> Array:
            return np.stack([centre - half, centre + half], axis=1).reshape(samples, -1)

        x_mean, y_mean = mean(x), mean(y)
        offset = x - x_mean[index]
        spread = np.sqrt(mean(offset**2))
        rise = mean(offset * (y - y_mean[index])) / np.maximum(spread, 1e-9)
        points = pair(x_mean, spread)
        design = np.stack([np.ones_like(points), points], axis=1)
        return design, pair(y_mean, rise), pair(np.sqrt(count / 2), 0)

    def gram(self, theta: Array, owner: Array) -> Array:
        """Z Zᵀ for each θ, as (…, D + 1, D + 1).

        Z has a row for 1, each φ_i, each φ′_i x_j (x_0 = 1), and last the residual. But for a
        factor a_i on the φ′_i rows it is the Jacobian, so Z Zᵀ holds the normal equations, the
        gradient in its last row and RSS in its corner.
        """
        size = theta.shape[1] + 1
        gram = np.empty((len(theta), size, size))
        for some, (_, _, rows), z in self._linearised(theta, owner, size):
            part = (z @ z.mT)[:, :size, :size]
            gram[some] = gram[some] + part if rows.start else part
        return gram

    def gains(self, theta: Array, owner: Array, candidates: Array) -> Array:
        """The fall in RSS if each candidate unit (b, w) joined each θ, as (len(θ), candidates).

        The units already there may adjust, to first order.
        """
        phi, size = ACTIVATIONS[self.space.activation], theta.shape[1]
        candidates = candidates.astype(self.design.dtype)
        cross = np.zeros((len(theta), size + 1, len(candidates)))
        norms = np.zeros((len(theta), len(candidates)))
        for some, where, z in self._linearised(theta, owner, size + 2 * len(candidates)):
            outputs = phi.function(candidates @ self.design[where])
            if self.weight is not None:
                outputs *= self.weight[:, None][where]
            cross[some] += (z @ outputs.mT)[:, : size + 1]
            norms[some] += np.vecdot(outputs, outputs)
        gram = self.gram(theta, owner)
        normal, ridge = gram[:, :-1, :-1].copy(), 1e-5 * gram[:, 0, :1]
        first_unit = split(theta, self.space.d)[0].shape[1]
        diagonal(normal)[:] += ridge * np.where(np.arange(size) < first_unit, 1, 30)
        shares = np.linalg.inv(normal) @ cross[:, :-1]
        unexplained = norms - (shares * cross[:, :-1]).sum(axis=1)
        overlap = cross[:, -1] - (gram[:, -1:, :-1] @ shares)[:, 0]
        return np.asarray(overlap**2 / (np.abs(unexplained) + ridge))

    @cached_property
    def _memory(self) -> Array:
        return np.empty(4 * CACHE_BYTES // self.design.itemsize, self.design.dtype)

    def _workspace(self, count: int, height: int, length: int) -> Array:
        """The same memory at every call: fresh pages cost as much as the arithmetic in them."""
        return self._memory[: count * height * length].reshape(count, height, length)

    def _linearised(
        self, theta: Array, owner: Array, height: int
    ) -> Iterator[tuple[slice, tuple[Array | slice, slice, slice], Array]]:
        """Z in pieces, each with the θs it is for and its index into the design.

        A piece has as many rows and θs as fit in the cache with `height` numbers for each row.
        """
        phi, dtype = ACTIVATIONS[self.space.activation], self.design.dtype
        linear, units = split(theta.astype(dtype), self.space.d)
        (count, k, width), size, every = units.shape, theta.shape[1], slice(None)
        block = CACHE_BYTES // (height * dtype.itemsize)
        for first in range(0, self.rows, block):
            rows, length = slice(first, first + block), min(block, self.rows - first)
            chunk = min(count, max(1, CACHE_BYTES // (height * length * dtype.itemsize)))
            # BLAS is quicker on a multiple of four rows, even if the last are zeros.
            buffer = self._workspace(chunk, size + 4 - size % 4, length)
            buffer[:, size + 1 :] = 0
            for start in range(0, count, chunk):
                some, z = slice(start, start + chunk), buffer[: count - start]
                own = owner[some] if len(self.target) > 1 else every
                where = (own, every, rows)
                design = self.design[where]
                outputs = phi.function(units[some] @ design)
                slopes = phi.slope(outputs)
                target = self.target[own, rows]
                if self.weight is None:
                    z[:, 0], z[:, 1 : k + 1] = 1, outputs
                else:
                    z[:, :1] = weight = self.weight[own, None, rows]
                    np.multiply(outputs, weight, out=z[:, 1 : k + 1])
                    design, target = design * weight, target * weight[:, 0]
                by_unit = z[:, k + 1 : size].reshape(len(z), k, width, length)
                np.multiply(slopes[:, :, None], design[:, None], out=by_unit)
                np.subtract(target, np.vecmat(linear[some], z[:, : k + 1]), out=z[:, size])
                yield some, where, z
