"""Fixed points of one network, their spectra, and the gain at which stability is lost."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...arrays import Array
from ...threads import serial_blas
from ..limits import NETWORK
from ..network import RandomNetwork
from .drawn import DrawnNetwork, draw_network

_SOLVED = 1e-11
_GAIN_PRECISION = 1e-5  # relative
_LARGEST_MOVE = 0.05  # of any activation between two gains; more could be another fixed point


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The eigenvalues of the Jacobian at the state `x`."""

    eigenvalues: Array
    x: Array
    at_fixed_point: bool

    @property
    def radius(self) -> float:
        return float(np.abs(self.eigenvalues).max())


@dataclass(frozen=True)
class StabilityLoss:
    """The eigenvalue that reaches the unit circle is +1 at a fold and −1 at a flip."""

    gain: float
    bifurcation: Literal["fold", "flip", "Neimark–Sacker"]
    eigenvalue: complex


def spectrum_near(drawn: DrawnNetwork, states: Array) -> Spectrum:
    """At the fixed point that `states` circle or have reached; failing that, at the last."""
    with serial_blas():
        fixed = _fixed_point(drawn, states.mean(axis=0), drawn.net.g)
        x = states[-1].copy() if fixed is None else fixed
        return Spectrum(np.linalg.eigvals(drawn.jacobian(x)), x, fixed is not None)


def stability_loss(net: RandomNetwork, seed: int = 0) -> StabilityLoss | None:
    """Follow the fixed point from g = 0, where it is x = ½, until it is unstable or vanishes.

    None means that it is still stable at the largest gain allowed. `net.g` plays no part.
    """
    drawn, top = draw_network(net, seed), NETWORK["g"].high
    x, g, leading = np.full(net.n_neurons, 0.5), 0.0, 0j
    stride = 0.5 / max(net.sigma_j, abs(net.j_bar), 1)
    with serial_blas():
        while g < top:
            trial = min(g + stride, top)
            found = _fixed_point(drawn, x, trial)
            if found is not None and np.abs(found - x).max() < _LARGEST_MOVE:
                eigenvalue = complex(max(np.linalg.eigvals(drawn.jacobian(found, trial)), key=abs))
                if abs(eigenvalue) < 1:
                    # Slow down near the circle, so as not to step over a brief instability.
                    stride = min(1.5 * stride, trial * max(1 - abs(eigenvalue), 0.03) / 2)
                    x, g, leading = found, trial, eigenvalue
                    continue
            if stride < _GAIN_PRECISION * trial:
                if leading.imag:
                    return StabilityLoss(g, "Neimark–Sacker", leading)
                return StabilityLoss(g, "fold" if leading.real > 0 else "flip", leading)
            stride /= 4
    return None


def _fixed_point(drawn: DrawnNetwork, x: Array, g: float) -> Array | None:
    """Newton's method from x, with steps shortened until they help. None if it stalls."""
    residual = drawn.step(x, g) - x
    for _ in range(12):
        size = np.linalg.norm(residual)
        if size < _SOLVED:
            return x
        try:
            move = np.linalg.solve(np.eye(len(x)) - drawn.jacobian(x, g), residual)
        except np.linalg.LinAlgError:
            return None
        for share in (1, 0.5, 0.25, 0.1):
            trial = x + share * move
            residual = drawn.step(trial, g) - trial
            if np.linalg.norm(residual) < size:
                break
        else:
            return None
        x = trial
    return None
