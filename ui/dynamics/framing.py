"""What the pictures of one network look at: fitted to it at rest, and held still during a drag."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from ui.dynamics.fields import reach
from ui.dynamics.watch import Portrait

Limits = tuple[float, float]

_WIDE = 0.12  # half a window on the mean activity with room for chaos
_CLOSE = 0.003


@dataclass(frozen=True)
class Framing:
    means: Limits
    eigenvalues: float
    neurons: Array  # those drawn as curves
    dragging: bool


def frame(now: Portrait, before: Framing | None, *, dragging: bool) -> Framing:
    """During a drag, an axis changes only if its points would leave it."""
    low, high = float(now.last_means.min()), float(now.last_means.max())
    close = not dragging and now.regime.period != 1
    half = reach(0.55 * (high - low), _CLOSE if close else _WIDE, most=1)
    means = max((low + high) / 2 - half, -0.03), min((low + high) / 2 + half, 1.03)
    largest = max(now.spectrum.radius, now.theory.radius or 0)
    eigenvalues = math.sqrt(reach(largest**2, usual=1.8**2, most=math.inf))
    # The least saturated neurons are the ones that move.
    neurons = np.sort(np.argsort(np.abs(now.last_states.mean(axis=0) - 0.5))[:3])
    if dragging and before:
        if before.dragging and before.means[0] < low and high < before.means[1]:
            means = before.means
        eigenvalues = max(eigenvalues, before.eigenvalues)
        if before.neurons.max() < now.watch.net.n_neurons:
            neurons = before.neurons
    return Framing(means, eigenvalues, neurons, dragging)
