"""The law of a random recurrent network, and its update rule.

    u_i(t) = Σ_j J_ij x_j(t−1) − θ_i        x_i(t) = f_g(u_i(t)) = (1 + tanh(g u_i(t))) / 2

Weights and thresholds are written J = J̄/N + σ_J Z/√N and θ = θ̄ + σ_θ ξ, with Z and ξ standard
normal. The same Z and ξ then serve every value of the parameters.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from . import limits


@dataclass(frozen=True)
class RandomNetwork:
    """The parameters that networks are drawn from. The defaults are the published ones."""

    g: float = 4
    theta_bar: float = 0
    sigma_j: float = 1
    sigma_theta: float = 0.1
    j_bar: float = 0
    n_neurons: int = 100

    def __post_init__(self) -> None:
        for name, allowed in limits.NETWORK.items():
            object.__setattr__(self, name, allowed.check(name, getattr(self, name)))

    def transfer(self, u: Array) -> Array:
        """The activations f_g(u)."""
        x: Array = np.tanh(self.g * u)
        x += 1
        x *= 0.5
        return x

    def thresholds(self, xi: Array) -> Array:
        return self.theta_bar + self.sigma_theta * xi

    def potentials(self, x: Array, z_times_x: Array, thresholds: Array) -> Array:
        """The potentials J x − θ, given the product Z x. Neurons lie along the last axis."""
        u: Array = self.sigma_j / math.sqrt(self.n_neurons) * z_times_x
        u -= thresholds
        if self.j_bar:
            u += self.j_bar * x.mean(axis=-1, keepdims=True)
        return u
