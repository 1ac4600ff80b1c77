"""The compact set Θ_k, in standardised units, and how its points are stored.

A point θ is a flat array: β, then a_1 … a_k, then (b_i, w_i) for each unit in turn. Functions
here take any number of leading axes.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..limits import InputError, check_choice
from . import limits

EDGE = 1e-4  # relative distance within which a parameter is on the boundary


def split(theta: Array, d: int) -> tuple[Array, Array]:
    """Views of the linear part (β, a), as (…, k + 1), and of the units, as (…, k, d + 1)."""
    k = theta.shape[-1] // (d + 2)
    return theta[..., : k + 1], theta[..., k + 1 :].reshape(*theta.shape[:-1], k, d + 1)


def join(linear: Array, units: Array) -> Array:
    *batch, k, width = units.shape
    return np.concatenate([linear, units.reshape(*batch, k * width)], axis=-1)


def weight_norms(units: Array) -> Array:
    return np.asarray(np.sqrt(np.vecdot(units[..., 1:], units[..., 1:])))


@dataclass(frozen=True)
class Space:
    """Networks on d inputs with every parameter within ±bound and every ‖w_i‖ ≥ eta."""

    d: int
    activation: str
    bound: float
    eta: float

    def __post_init__(self) -> None:
        check_choice("activation", self.activation, limits.ACTIVATIONS)
        if limits.BOUND.check("bound", self.bound) <= limits.ETA.check("eta", self.eta):
            raise InputError(f"eta must be below bound ({self.bound:g}), not {self.eta:g}.")

    def project(self, theta: Array) -> Array:
        """A copy of θ moved into the set."""
        theta = np.minimum(np.maximum(theta, -self.bound), self.bound)
        units = split(theta, self.d)[1]
        norms = weight_norms(units)
        short = norms < self.eta
        if np.count_nonzero(short):
            w = units[..., 1:][short]
            w[norms[short] < 1e-12] = 1
            units[..., 1:][short] = w * (self.eta / np.linalg.norm(w, axis=1, keepdims=True))
        return theta

    def touches_boundary(self, theta: Array) -> Array:
        short = weight_norms(split(theta, self.d)[1]) <= self.eta * (1 + EDGE)
        large = np.abs(theta) >= self.bound * (1 - EDGE)
        return np.asarray(large.any(axis=-1) | short.any(axis=-1))
