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

    def touches_boundary(self, theta: Array) -> bool:
        shortest = weight_norms(split(theta, self.d)[1]).min(initial=np.inf)
        largest = np.abs(theta).max()
        return bool(largest >= self.bound * (1 - EDGE) or shortest <= self.eta * (1 + EDGE))


def nested_spaces(
    d: int, activation: str, bound: float | None, eta: float | None
) -> tuple[Space, ...]:
    """The sets to try in turn: one if `bound` is given, or else each ten times the last."""
    first_eta = limits.DEFAULT_ETA if eta is None else eta
    if bound is not None:
        return (Space(d, activation, bound, first_eta),)
    return tuple(
        Space(d, activation, wide, max(1 / wide, limits.ETA.low) if eta is None else eta)
        for wide in limits.WIDENING_BOUNDS
    )
