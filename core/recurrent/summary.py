"""A sample reduced to its histograms and moments, a block of networks at a time.

A summary takes a few kilobytes however many neurons were read, so a page can keep and send it.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from . import moments
from .ensemble import Sample
from .theory import MeanField, mean_field

U_BINS = 240  # finer than the bars that are drawn, so that a band of u can be narrow
X_EDGES = np.linspace(0, 1, 26)
_U_REACHES = (0.5, 1, 3, 6, 12, 25, 50, 100, 250, 1000)


@dataclass(frozen=True, eq=False)
class Summary:
    """`u_below` and `x_below` are the shares of the sample below each edge of their bins."""

    law: MeanField
    t_m: int
    networks: int
    u_below: Array
    x_below: Array
    values: Array
    errors: Array

    @classmethod
    def of(cls, sample: Sample) -> "Summary":
        counter = Counter(mean_field(sample.net, sample.t_m), sample.t_m)
        counter.add(sample)
        return counter.summary(sample.straggle)

    @property
    def u_edges(self) -> Array:
        return np.linspace(-1, 1, U_BINS + 1) * u_reach(self.law)

    @property
    def no_error_reason(self) -> str | None:
        return moments.why_no_error(self.values, self.errors, self.networks)


class Counter:
    """Adds up the parts of one sample."""

    def __init__(self, law: MeanField, t_m: int) -> None:
        self._law, self._t_m, self._centre = law, t_m, 0.0
        self._u_counts, self._x_counts = np.zeros(U_BINS + 2), np.zeros(len(X_EDGES) - 1)
        self._powers: list[Array] = []

    def add(self, part: Sample) -> None:
        if not self._powers:
            self._centre = float(part.x.mean())
        self._powers.append(moments.powers(part.x, self._centre))
        self._x_counts += _count(part.x * len(self._x_counts), len(self._x_counts))
        if self._t_m:
            places = part.u * (U_BINS / 2 / u_reach(self._law))
            places += U_BINS / 2 + 1  # the first and last counts are of what lies off the axis
            self._u_counts += _count(places, U_BINS + 2)

    def summary(self, straggle: float) -> Summary:
        powers, size = np.hstack(self._powers), self._x_counts.sum()
        u_below = self._u_counts[:-1].cumsum() / size
        x_below = np.append(0, self._x_counts.cumsum() / size)
        estimates = moments.from_powers(self._centre, powers, straggle)
        return Summary(self._law, self._t_m, powers.shape[1], u_below, x_below, *estimates)


def u_reach(law: MeanField) -> float:
    """How far from 0 the potentials go, from a short list so that an axis seldom changes."""
    needed = abs(law.u_mean) + 3 * law.u_variance**0.5 + abs(law.net.j_bar) / 2
    if not (needed <= 0.25 or needed >= 3):  # as usual, or with no potentials at all
        return 3
    return next((reach for reach in _U_REACHES if reach >= needed), _U_REACHES[-1])


def _count(places: Array, bins: int) -> Array:
    """Counts in unit bins from 0, the outer ones open. It is quicker than `np.histogram`."""
    return np.bincount(places.clip(0, bins - 1).astype(np.intp).ravel(), minlength=bins)
