"""The part of input space that is drawn: a line, the plane, or the data's principal plane."""

import numpy as np

from ...arrays import Array
from ...backprop import Problem

Limits = list[tuple[float, float]]

_ROWS_FOR_COMPONENTS = 5000


class Plane:
    """`limits` holds the two ends of each axis. By default they take in every example."""

    def __init__(self, problem: Problem, limits: Limits | None = None) -> None:
        self._preparation, x = problem.preparation, problem.data.x
        self.titles, self.is_projected = problem.data.input_names, x.shape[1] > 2
        if self.is_projected:
            self._centre, self._scale = problem.centre[: x.shape[1]], problem.scale[: x.shape[1]]
            standard = (evenly(x, _ROWS_FOR_COMPONENTS) - self._centre) / self._scale
            spread = np.cov(standard, rowvar=False)
            self._directions = np.linalg.eigh(spread).eigenvectors[:, [-1, -2]]
            self.titles = ("First principal component", "Second principal component")
        self.limits = limits or [padded_range(column) for column in self.places(x).T]

    def places(self, x: Array) -> Array:
        return (x - self._centre) / self._scale @ self._directions if self.is_projected else x

    def grid(self, size: int) -> Array:
        """The network's inputs at `size` even places along each axis, the bottom row first."""
        axes = np.meshgrid(*(np.linspace(*ends, size) for ends in self.limits))
        x = np.column_stack([axis.ravel() for axis in axes])
        if self.is_projected:
            x = self._centre + self._scale * (x @ self._directions.T)
        return self._preparation.encode(x)


def evenly(rows: Array, most: int) -> Array:
    """At most `most` of the rows, taken from end to end."""
    return rows[:: max(-(-len(rows) // most), 1)]


def padded_range(values: Array, share: float = 0.06) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    margin = share * (high - low) or share * max(abs(low), 1)
    return low - margin, high + margin
