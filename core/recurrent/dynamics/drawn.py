"""One network with its weights written out, and the derivative of its update rule."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...arrays import Array, finite_array
from ...limits import SEED, InputError
from ...results import Result
from ..draws import draw_block
from ..network import RandomNetwork
from . import limits

# f_g is f_1 of g·u, which lets one array hold many gains.
unit_transfer = RandomNetwork(g=1).transfer


def log_slope(gu: Array) -> Array:
    """ln f_1′(g·u), which is ln(f_g′(u) / g).

    It is taken from u, since 2 x (1 − x) is lost to rounding as soon as a neuron saturates.
    """
    depth = 2 * np.abs(gu)
    return np.asarray(math.log(2) - depth - 2 * np.log1p(np.exp(-depth)))


def slope(u: Array, g: float) -> Array:
    """The derivative f_g′(u)."""
    return np.asarray(g * np.exp(log_slope(g * u)))


@dataclass(frozen=True, eq=False, repr=False)
class DrawnNetwork(Result):
    """`net` gives the gain. Its other parameters only say what the weights were drawn from."""

    net: RandomNetwork
    weights: Array  # J, a row per receiving neuron
    thresholds: Array
    start: Array
    # The law whose mean field describes it. One's own matrix, or an altered copy, has none.
    drawn_from: RandomNetwork | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        weights = _numbers("weights", self.weights)
        if weights.ndim != 2 or weights.shape[0] != weights.shape[1]:
            raise InputError(f"weights must be a square matrix, not of shape {weights.shape}.")
        size = limits.N_NEURONS.check_int("The number of rows of weights", len(weights))
        object.__setattr__(self, "weights", weights)
        object.__setattr__(self, "net", replace(self.net, n_neurons=size))
        for name in ("thresholds", "start"):
            values = _numbers(name, getattr(self, name))
            if values.shape not in ((), (size,)):
                raise InputError(
                    f"{name} must be one number or {size}, not of shape {values.shape}."
                )
            object.__setattr__(self, name, np.full(size, values))

    @classmethod
    def from_weights(
        cls,
        weights: ArrayLike,
        *,
        g: float = 4,
        thresholds: ArrayLike = 0,
        start: ArrayLike | None = None,
    ) -> DrawnNetwork:
        """A network of one's own, from a dense or sparse matrix with a row per receiving neuron.

        Without `start`, the activations start from uniform draws, the same each time.

        >>> ring = DrawnNetwork.from_weights([[0, 1], [1, 0]], g=1, thresholds=0.5)
        >>> ring.step(np.array([0.5, 0.5]))
        array([0.5, 0.5])
        """
        own = cls(RandomNetwork(g), weights, thresholds, 0.5 if start is None else start)  # type: ignore[arg-type]
        if start is None:
            return replace(own, start=np.random.default_rng(0).random(len(own.start)))
        return own

    def potentials(self, x: Array) -> Array:
        """u(t+1) from x(t). Neurons lie along the last axis."""
        return np.asarray(x @ self.weights.T - self.thresholds)

    def step(self, x: Array, g: float | Array | None = None) -> Array:
        """x(t+1) from x(t), at the network's gain or at `g`: a number, or one per row of x."""
        return unit_transfer((self.net.g if g is None else g) * self.potentials(x))

    def jacobian(self, x: Array, g: float | None = None) -> Array:
        """The derivative of `step` at x: diag(f_g′(u)) J."""
        return slope(self.potentials(x), self.net.g if g is None else g)[:, None] * self.weights

    def to_frame(self) -> pd.DataFrame:
        """A row per neuron: its `threshold`, its `start`, and the weights `from_0`, `from_1`, …"""
        table = pd.DataFrame({"threshold": self.thresholds, "start": self.start})
        return table.join(pd.DataFrame(self.weights).add_prefix("from_")).rename_axis("neuron")

    def _headline(self) -> str:
        return f"{len(self.start):,} neurons, at g = {self.net.g:g}"

    def _overview(self) -> pd.DataFrame:
        return self.to_frame().iloc[:, :6]


Network = RandomNetwork | DrawnNetwork


def draw_network(net: Network, seed: int = 0) -> DrawnNetwork:
    """The network that `seed` stands for. Its draws are the same at all parameters but N.

    A network that is already drawn is returned as it is.
    """
    seed = SEED.check_int("seed", seed)
    if isinstance(net, DrawnNetwork):
        return net
    if not isinstance(net, RandomNetwork):
        raise InputError(
            f"net must be a RandomNetwork or a DrawnNetwork, not {type(net).__name__}. "
            "For a matrix of your own, use DrawnNetwork.from_weights."
        )
    size = limits.N_NEURONS.check_int("n_neurons", net.n_neurons)
    draws = draw_block(seed, 0, (size, 1, size), keep=False)
    start, xi, z = (
        part.astype(np.float64) for part in (draws.start[0], draws.xi[0], draws.normals[:, 0])
    )
    # The rule is linear, so the potentials of the unit vectors are the columns of J.
    columns = net.potentials(np.eye(size, dtype=bool), z, np.zeros(size))
    drawn = DrawnNetwork(net, columns.T, net.thresholds(xi), start)
    object.__setattr__(drawn, "drawn_from", net)
    return drawn


def _numbers(name: str, values: ArrayLike) -> Array:
    if hasattr(values, "toarray"):  # a sparse matrix, whose dense form may not fit in memory
        limits.N_NEURONS.check(f"The longer side of {name}", max(values.shape))  # type: ignore[union-attr]
        values = values.toarray()
    return np.array(finite_array(name, values, limits.WEIGHT))
