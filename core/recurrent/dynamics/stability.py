"""The spectrum of one network's fixed point, and the gain at which stability is lost."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ...arrays import Array
from ...results import Result
from ...threads import serial_blas
from ..limits import NETWORK
from .drawn import DrawnNetwork, Network, draw_network, slope
from .fixed_points import fixed_point_from_zero_gain, fixed_point_near

_GAIN_PRECISION = 1e-5  # relative
_MOST_SQUARINGS = 26  # enough to tell |λ| = 1 − 10⁻⁶ from 1
_SATURATED = 1e-14  # a slope
_REAL = 1e-6  # rounding can split a double eigenvalue into a complex pair
_LARGEST_MOVE = 0.05  # of any activation between two gains; more could be another fixed point


@dataclass(frozen=True, eq=False, repr=False)
class Spectrum(Result):
    """The eigenvalues of the Jacobian at the state `x`.

    They decide stability only at a fixed point. Elsewhere they describe a single step.
    """

    eigenvalues: Array
    x: Array
    at_fixed_point: bool

    @property
    def radius(self) -> float:
        return float(np.abs(self.eigenvalues).max())

    def to_frame(self) -> pd.DataFrame:
        """A row per eigenvalue, largest first: `real`, `imaginary` and `modulus`."""
        values = self.eigenvalues[np.argsort(-np.abs(self.eigenvalues), kind="stable")]
        return pd.DataFrame({"real": values.real, "imaginary": values.imag, "modulus": abs(values)})

    def _headline(self) -> str:
        place = "a fixed point" if self.at_fixed_point else "the last step"
        return f"{len(self.eigenvalues):,} eigenvalues at {place}, of radius {self.radius:.5g}"


@dataclass(frozen=True, repr=False)
class StabilityLoss(Result):
    """The eigenvalue that reaches the unit circle is +1 at a fold and −1 at a flip."""

    gain: float
    bifurcation: Literal["fold", "flip", "Neimark–Sacker"]
    eigenvalue: complex

    def _headline(self) -> str:
        return f"a {self.bifurcation} bifurcation at g = {self.gain:.5g}"


def spectrum_near(drawn: DrawnNetwork, states: Array) -> Spectrum:
    """At the fixed point that `states` circle or have reached, or else at the one that comes from
    g = 0. If neither is found, at the last state."""
    with serial_blas():
        fixed = fixed_point_near(drawn, states.mean(axis=0), drawn.net.g)
        if fixed is None:
            fixed = fixed_point_from_zero_gain(drawn)
        x = states[-1].copy() if fixed is None else fixed
        return Spectrum(np.linalg.eigvals(drawn.jacobian(x)), x, fixed is not None)


def stability_loss(net: Network, *, seed: int = 0) -> StabilityLoss | None:
    """Follow the fixed point from g = 0, where it is x = ½, until it is unstable or vanishes.

    None means that it is still stable at the largest gain allowed. The network's g plays no part.

    >>> core.stability_loss(core.RandomNetwork(), seed=1).bifurcation
    'flip'
    """
    drawn, top = draw_network(net, seed), NETWORK["g"].high
    x, g = np.full(drawn.net.n_neurons, 0.5), 0.0
    trend = np.zeros_like(x)  # dx/dg
    with serial_blas():
        stride = 0.5 / max(float(np.linalg.norm(drawn.weights)) / math.sqrt(len(x)), 1)
        unstable = math.inf  # a gain that is known to be too high: the search bisects towards it
        while g < top:
            trial = min(g + stride, top)
            found = fixed_point_near(drawn, x + (trial - g) * trend, trial)
            if found is None or np.abs(found - x).max() > _LARGEST_MOVE:
                unstable = math.inf
            elif (radius := _radius_bound(_active_jacobian(drawn, found, trial))) >= 1:
                unstable = trial
            else:
                x, g, trend = found, trial, (found - x) / (trial - g)
                # Slow down near the circle, so as not to step over a brief instability.
                stride = min(1.5 * stride, g * max(1 - radius, 0.03) / 2)
                if g < unstable:
                    stride = min(stride, max(unstable - g, _GAIN_PRECISION * g) / 2)
                continue
            if stride < _GAIN_PRECISION * trial:
                return _loss_at(drawn, x, g)
            stride /= 2
    return None


def _loss_at(drawn: DrawnNetwork, x: Array, g: float) -> StabilityLoss:
    leading = complex(max(np.linalg.eigvals(drawn.jacobian(x, g)), key=abs))
    if abs(leading.imag) > _REAL:
        return StabilityLoss(g, "Neimark–Sacker", leading)
    return StabilityLoss(g, "fold" if leading.real > 0 else "flip", leading)


def _active_jacobian(drawn: DrawnNetwork, x: Array, g: float) -> Array:
    """The Jacobian without the saturated neurons, whose rows only add eigenvalues at 0."""
    slopes = slope(drawn.potentials(x), g)
    active = slopes > _SATURATED
    return np.asarray(slopes[active, None] * drawn.weights[active][:, active])


def _radius_bound(matrix: Array) -> float:
    """A bound on the largest |λ|, which is below 1 if they all are.

    |λ|^n ≤ ‖A^n‖, and A^n vanishes if A is stable. A few squarings cost far less than eigenvalues.
    """
    for squarings in range(_MOST_SQUARINGS):
        norm = float(np.linalg.norm(matrix))
        if not 0.1 < norm < 1e12:
            return float(norm ** (0.5**squarings))
        matrix = matrix @ matrix
    return 1
