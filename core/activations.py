"""Activation functions φ, each beside its derivatives.

The derivatives take the output y = φ(s), which the forward pass has already computed, rather
than s. Every function keeps the precision of its argument and leaves the argument unchanged.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .arrays import Array


@dataclass(frozen=True)
class Activation:
    function: Callable[[Array], Array]  # s ↦ φ(s)
    slope: Callable[[Array], Array]  # y ↦ φ′(s)
    curvature: Callable[[Array], Array]  # y ↦ φ″(s)


def logistic(steepness: float = 1.0) -> Activation:
    """The sigmoid 1 / (1 + e^(−k s)), which nears the Heaviside step as k grows."""
    k = float(steepness)

    @np.errstate(over="ignore")  # far to the left, 1 / ∞ is the right answer
    def function(s: Array) -> Array:
        y: Array = 1.0 / (1.0 + np.exp(-k * s))
        return y

    return Activation(
        function,
        slope=lambda y: k * y * (1.0 - y),
        curvature=lambda y: k * k * y * (1.0 - y) * (1.0 - 2.0 * y),
    )


LOGISTIC = logistic()

TANH = Activation(
    np.tanh,
    slope=lambda y: 1.0 - y * y,
    curvature=lambda y: -2.0 * y * (1.0 - y * y),
)

RELU = Activation(
    lambda s: np.maximum(s, 0.0),
    slope=np.sign,  # 1 where the cell is active, else 0, the corner included
    curvature=np.zeros_like,
)

LINEAR = Activation(lambda s: s, slope=np.ones_like, curvature=np.zeros_like)

ACTIVATIONS = {"logistic": LOGISTIC, "tanh": TANH, "relu": RELU, "linear": LINEAR}
