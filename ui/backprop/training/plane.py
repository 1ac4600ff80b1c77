"""The part of input space that is drawn: a line, the plane, or the data's principal plane."""

import numpy as np

import core
from core.arrays import Array

_ROWS_FOR_COMPONENTS = 5000


def evenly(rows: Array, most: int) -> Array:
    """At most `most` of the rows, taken from end to end."""
    return rows[:: max(-(-len(rows) // most), 1)]


class Plane:
    """`places` holds every example's coordinates, and `limits` the two ends of each axis."""

    def __init__(self, problem: core.Problem) -> None:
        self._problem, x = problem, problem.data.x
        self.titles, self.places = problem.data.input_names, x
        self.is_projected = x.shape[1] > 2
        if self.is_projected:
            self._centre, self._scale = problem.centre[: x.shape[1]], problem.scale[: x.shape[1]]
            standard = (x - self._centre) / self._scale
            spread = np.cov(evenly(standard, _ROWS_FOR_COMPONENTS), rowvar=False)
            self._directions = np.linalg.eigh(spread).eigenvectors[:, [-1, -2]]
            self.titles = ("First principal component", "Second principal component")
            self.places = standard @ self._directions
        self.limits = [padded_range(column) for column in self.places.T]

    def grid(self, size: int) -> Array:
        """The network's inputs at `size` even places along each axis, the bottom row first."""
        axes = np.meshgrid(*(np.linspace(*ends, size) for ends in self.limits))
        x = np.column_stack([axis.ravel() for axis in axes])
        if self.is_projected:
            x = self._centre + self._scale * (x @ self._directions.T)
        return self._problem.encode(x)


def padded_range(values: Array, share: float = 0.06) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    margin = share * (high - low) or share * max(abs(low), 1)
    return low - margin, high + margin
