"""One network with its weights written out, and the derivative of its update rule."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...limits import SEED
from ..draws import draw_block
from ..network import RandomNetwork
from . import limits

# f_g is f_1 of g·u, which lets one array hold many gains.
unit_transfer = RandomNetwork(g=1).transfer


def slope(x: Array, g: float | Array) -> Array:
    """The derivative f_g′ at the potentials that gave the activations x."""
    slopes: Array = 1 - x
    slopes *= x
    slopes *= 2 * g
    return slopes


@dataclass(frozen=True, eq=False)
class DrawnNetwork:
    net: RandomNetwork
    weights: Array  # J, a row per receiving neuron
    thresholds: Array
    start: Array

    def step(self, x: Array, g: float | Array | None = None) -> Array:
        """x(t+1) from x(t), at the network's gain or at `g`: a number, or one per row of x."""
        u = x @ self.weights.T
        u -= self.thresholds
        if g is None:
            return self.net.transfer(u)
        u *= g
        return unit_transfer(u)

    def jacobian(self, x: Array, g: float | None = None) -> Array:
        """The derivative of `step` at x: diag(f_g′(u)) J."""
        return slope(self.step(x, g), self.net.g if g is None else g)[:, None] * self.weights

    def in_single_precision(self) -> "DrawnNetwork":
        parts = (self.weights, self.thresholds, self.start)
        return DrawnNetwork(self.net, *(part.astype(np.float32) for part in parts))


def draw_network(net: RandomNetwork, seed: int = 0) -> DrawnNetwork:
    """The network that `seed` stands for. Its draws are the same at all parameters but N."""
    size = limits.N_NEURONS.check_int("n_neurons", net.n_neurons)
    draws = draw_block(SEED.check_int("seed", seed), 0, (size, 1, size), keep=False)
    start, xi, z = (
        part.astype(np.float64) for part in (draws.start[0], draws.xi[0], draws.normals[:, 0])
    )
    # The rule is linear, so the potentials of the unit vectors are the columns of J.
    columns = net.potentials(np.eye(size, dtype=bool), z, np.zeros(size))
    return DrawnNetwork(net, columns.T, net.thresholds(xi), start)
