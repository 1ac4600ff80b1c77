"""Two exact ways to multiply by each network's fixed standard normal matrix Z.

The explicit way stores Z: N² numbers a network. But a run of t steps applies Z to only t vectors.
Orthonormalise them, as they appear, into e_1, e_2, …: the images G_s = Z e_s are independent
standard normal vectors, and Z x = Σ_s (e_s·x) G_s. Drawing G in place of Z gives the same law from
t N numbers. Vectors already met keep their image, so the weights stay fixed.

Both take `normals` of shape (networks, rows, N), and vectors of shape (networks, N). `keep` drops
all but some of the networks.
"""

import numpy as np

from ..arrays import Array

# A remainder this small, relative to x, is single-precision rounding and has no direction.
ROUNDING = 5e-7


class ExplicitProduct:
    def __init__(self, normals: Array) -> None:
        self._columns = normals

    def __call__(self, x: Array) -> Array:
        product: Array = np.vecmat(x, self._columns)
        return product

    def keep(self, networks: Array) -> None:
        self._columns = self._columns[networks]


class MatrixFreeProduct:
    """Serves as many products as `normals` has rows."""

    def __init__(self, normals: Array) -> None:
        self._images = normals
        self._basis = np.empty_like(normals)
        self._coordinates = np.empty(normals.shape[:2], normals.dtype)
        self._size = 0

    def __call__(self, x: Array) -> Array:
        known = self._basis[:, : self._size]
        along = np.matvec(known, x)
        remainder = x - np.vecmat(along, known)
        rounded_off = np.matvec(known, remainder)  # one pass leaves the basis far from orthogonal
        remainder -= np.vecmat(rounded_off, known)

        length = np.sqrt(np.vecdot(remainder, remainder))
        is_new = length > ROUNDING * np.sqrt(np.vecdot(x, x))
        scale = np.divide(1, length, out=np.zeros_like(length), where=is_new)
        np.multiply(remainder, scale[:, None], out=self._basis[:, self._size])

        self._size += 1
        coordinates = self._coordinates[:, : self._size]
        coordinates[:, :-1] = along + rounded_off
        coordinates[:, -1] = length * is_new
        product: Array = np.vecmat(coordinates, self._images[:, : self._size])
        return product

    def keep(self, networks: Array) -> None:
        self._images, self._basis = self._images[networks], self._basis[networks]
        self._coordinates = self._coordinates[networks]
