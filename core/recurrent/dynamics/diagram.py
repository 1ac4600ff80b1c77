"""The mean field's phases over the plane of g and θ̄.

Thousands of points, iterated dozens of times, are too many for quadrature. But the averages depend
only on the mean a and the spread b of g·u, so they are tabulated once and interpolated, in
coordinates that keep them smooth from a linear neuron (b = 0) to a binary one (b = ∞).
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Array
from ..network import RandomNetwork
from .grids import grid
from .stationary import exact_averages, phases

_REACH = 8.0  # in a / √(1 + b²); beyond it the neurons are saturated
_ROWS, _COLUMNS = 201, 25


@dataclass(frozen=True, eq=False)
class PhaseDiagram:
    """A row per θ̄ and a column per g. `radius` is ρ from the uniform start."""

    gains: Array
    thresholds: Array
    phase: Array
    radius: Array


def phase_diagram(net: RandomNetwork, gains: ArrayLike, thresholds: ArrayLike) -> PhaseDiagram:
    """The `Phase` at each gain and mean threshold, with the other parameters of `net`."""
    gains, thresholds = grid("gains", gains, "g"), grid("thresholds", thresholds, "theta_bar")
    return PhaseDiagram(gains, thresholds, *phases(net, gains, thresholds[:, None], _interpolated))


@cache
def _table() -> Array:
    # Rows crowd around a = 0, where the averages bend most.
    centre = np.sinh(np.linspace(-1, 1, _ROWS) * np.arcsinh(_REACH))[:, None]
    angle = np.linspace(0, np.pi / 2, _COLUMNS).clip(max=np.pi / 2 - 1e-4)
    width = 1 / np.cos(angle)
    table = exact_averages(centre * width, np.tan(angle) ** 2 + 0 * centre)
    table[2] *= width  # the share of neurons on the slope falls as 1 / width
    return table.reshape(3, -1)


def _interpolated(mean: Array, variance: Array) -> Array:
    width = np.sqrt(1 + variance)
    row = (np.arcsinh(mean / width) / np.arcsinh(_REACH) + 1).clip(0, 2) * ((_ROWS - 1) / 2)
    column = np.arctan(np.sqrt(variance)) * ((_COLUMNS - 1) / (np.pi / 2))
    top, left = np.minimum(row.astype(int), _ROWS - 2), np.minimum(column.astype(int), _COLUMNS - 2)

    def along_row(index: Array) -> Array:
        here, after = _table().take(index, axis=1), _table().take(index + 1, axis=1)
        return np.asarray(here + (column - left) * (after - here))

    upper, lower = along_row(top * _COLUMNS + left), along_row((top + 1) * _COLUMNS + left)
    averages: Array = upper + (row - top) * (lower - upper)
    averages[2] /= width
    return averages
