"""The linear algebra of small matrices, for which a call to BLAS costs more than the work."""

import numpy as np

from ..arrays import Array
from ..compiled import inlined, kernel

TILE = 4  # rows taken together, so that each value loaded serves several sums
LINE = 64  # bytes in a cache line


@inlined
def tiled(count: int) -> int:
    """The next multiple of TILE. Matrices are padded to it with zeros."""
    return (count + TILE - 1) // TILE * TILE


@kernel
def add_products(p: Array, q: Array, total: Array, triangle: bool) -> None:
    """total += p qᵀ. With `triangle`, the tiles above the diagonal are skipped."""
    for i in range(0, len(p), TILE):
        for j in range(0, i + 1 if triangle else len(q), TILE):
            a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = c0 = c1 = c2 = c3 = d0 = d1 = d2 = d3 = 0.0
            for t in range(p.shape[1]):
                a, b, c, d = p[i, t], p[i + 1, t], p[i + 2, t], p[i + 3, t]
                q0, q1, q2, q3 = q[j, t], q[j + 1, t], q[j + 2, t], q[j + 3, t]
                a0, a1, a2, a3 = a0 + a * q0, a1 + a * q1, a2 + a * q2, a3 + a * q3
                b0, b1, b2, b3 = b0 + b * q0, b1 + b * q1, b2 + b * q2, b3 + b * q3
                c0, c1, c2, c3 = c0 + c * q0, c1 + c * q1, c2 + c * q2, c3 + c * q3
                d0, d1, d2, d3 = d0 + d * q0, d1 + d * q1, d2 + d * q2, d3 + d * q3
            sums = (a0, a1, a2, a3), (b0, b1, b2, b3), (c0, c1, c2, c3), (d0, d1, d2, d3)
            for row in range(TILE):
                for column in range(TILE):
                    total[np.uint64(i + row), np.uint64(j + column)] += sums[row][column]


@kernel
def factorise(matrix: Array, ridge: Array, size: int, lower: Array) -> None:
    """Cholesky: L Lᵀ = matrix + diag(ridge), on the first `size` rows and columns.

    The diagonal of `lower` holds 1 / L_jj. A pivot that rounding has made too small is replaced
    by a rigid one, which leaves its unknown at 0.
    """
    for j in range(size):
        for i in range(j // TILE * TILE, size, TILE):
            a, b, c, d = matrix[i, j], matrix[i + 1, j], matrix[i + 2, j], matrix[i + 3, j]
            for m in range(j):
                a -= lower[i, m] * lower[j, m]
                b -= lower[i + 1, m] * lower[j, m]
                c -= lower[i + 2, m] * lower[j, m]
                d -= lower[i + 3, m] * lower[j, m]
            lower[i, j], lower[i + 1, j], lower[i + 2, j], lower[i + 3, j] = a, b, c, d
        pivot = lower[j, j] + ridge[j]
        lower[j, j] = inverse = 1 / np.sqrt(pivot) if pivot > ridge[j] / 2 else 0.0
        for i in range(j + 1, size):
            lower[i, j] *= inverse


@kernel
def solve_lower(lower: Array, size: int, vector: Array) -> None:
    """vector ← L⁻¹ vector."""
    for i in range(size):
        rest = vector[i]
        for j in range(i):
            rest -= lower[i, j] * vector[j]
        vector[i] = rest * lower[i, i]


@kernel
def solve_upper(lower: Array, size: int, vector: Array) -> None:
    """vector ← L⁻ᵀ vector."""
    for i in range(size - 1, -1, -1):
        vector[i] = value = vector[i] * lower[i, i]
        for j in range(i):
            vector[j] -= lower[i, j] * value


@kernel
def dot(p: Array, q: Array) -> float:
    total = 0.0
    for i in range(len(p)):
        total += p[i] * q[i]
    return total


@kernel
def aligned_zeros(height: int, length: int) -> Array:
    """A matrix that starts on a cache line, where vector instructions read it twice as fast."""
    memory = np.zeros(height * length + LINE)
    first = (LINE - np.int64(memory.ctypes.data) % LINE) // memory.itemsize
    return memory[first : first + height * length].reshape(height, length)
