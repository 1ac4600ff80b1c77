"""The mean field's phases over the plane of g and θ̄.

Thousands of points, iterated dozens of times, are too many for quadrature. But the averages depend
only on the mean a and the spread b of g·u, so they are tabulated once and interpolated, in
coordinates that keep them smooth from a linear neuron (b = 0) to a binary one (b = ∞).
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...arrays import Array
from ...results import Result
from ..network import RandomNetwork
from .critical import radius_decides
from .grids import grid
from .stationary import Method, Phase, exact_averages, phases

_REACH = 8.0  # in a / √(1 + b²); beyond it the neurons are saturated
_ROWS, _COLUMNS = 201, 25


@dataclass(frozen=True, eq=False, repr=False)
class PhaseDiagram(Result):
    """`phase` and `radius`, which is ρ from the uniform start, have a row per θ̄ and a column per g.

    `critical_line` holds the segments of the curve ρ = 1, each as two points (g, θ̄).
    """

    gains: Array
    thresholds: Array
    phase: Array
    radius: Array
    critical_line: Array

    def to_frame(self) -> pd.DataFrame:
        """A row per point: `g`, `theta_bar`, `phase` and `radius`."""
        g, theta_bar = (each.ravel() for each in np.meshgrid(self.gains, self.thresholds))
        phase = np.array([each.name.lower() for each in Phase])[self.phase.ravel()]
        columns = {"g": g, "theta_bar": theta_bar, "phase": phase, "radius": self.radius.ravel()}
        return pd.DataFrame(columns)

    def _headline(self) -> str:
        return f"{len(self.gains):,} gains by {len(self.thresholds):,} mean thresholds"


def phase_diagram(net: RandomNetwork, gains: ArrayLike, thresholds: ArrayLike) -> PhaseDiagram:
    """The `Phase` at each gain and mean threshold, with the other parameters of `net`.

    >>> core.phase_diagram(core.RandomNetwork(), [2, 8], [0]).to_frame()["phase"].tolist()
    ['ordered', 'chaotic']
    """
    gains, thresholds = grid("gains", gains, "g"), grid("thresholds", thresholds, "theta_bar")
    phase, radius = phases(net, gains, thresholds[:, None], Method(_interpolated, 1e-5))
    excess = np.where(radius_decides(net, phase), radius - 1, np.nan)
    line = _zero_line(np.stack([*np.meshgrid(gains, thresholds), excess], axis=-1))
    return PhaseDiagram(gains, thresholds, phase.astype(np.uint8), radius, line)


def _zero_line(points: Array) -> Array:
    """From a grid of (x, y, z), a segment across each cell where z changes sign on two sides."""
    corners = np.stack([points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]], axis=2)
    following = np.roll(corners, -1, axis=2)
    crossed = corners[..., 2] * following[..., 2] < 0
    crossed &= crossed.sum(axis=2, keepdims=True) == 2
    start, end = corners[crossed], following[crossed]
    crossings: Array = start + (end - start) * start[:, 2:] / (start[:, 2:] - end[:, 2:])
    return crossings[:, :2].reshape(-1, 2, 2)


@cache
def _table() -> Array:
    # Rows crowd around a = 0, where the averages bend most.
    centres = np.sinh(np.linspace(-1, 1, _ROWS) * np.arcsinh(_REACH))
    spreads = np.tan(np.linspace(0, np.pi / 2, _COLUMNS).clip(max=np.pi / 2 - 1e-4))
    widths = np.hypot(1, spreads)
    columns = [exact_averages(centres * w, b * b) for w, b in zip(widths, spreads, strict=True)]
    table = np.stack(columns, axis=-1)
    table[2] *= widths  # the share of neurons on the slope falls as 1 / width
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
