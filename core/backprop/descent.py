"""The update rule, with μ the momentum and λ the weight decay, which spares the thresholds:

v ← μ v − ε (∂E/∂w + λ w)        w ← w + v
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array, finite_array
from ..limits import InputError
from . import limits
from .mlp import MLP
from .passes import Passes, flatten, layers_of


class Descent:
    """A network's weights, as one vector that `step` changes in place."""

    def __init__(
        self,
        mlp: MLP,
        loss: str,
        rate: float,
        momentum: float,
        weight_decay: float,
        train_thresholds: bool,
        velocity: Sequence[Array] | None,
    ) -> None:
        self.mlp, self._loss = mlp, loss
        rate = limits.RATE.check("rate", rate)
        self._momentum = limits.MOMENTUM.check("momentum", momentum)
        decay = limits.WEIGHT_DECAY.check("weight_decay", weight_decay)
        self.flat = flatten(mlp.weights)
        self.weights = layers_of(self.flat, mlp.weights)
        self.velocity = np.zeros_like(self.flat)
        if velocity is not None:
            if [np.shape(v) for v in velocity] != [w.shape for w in mlp.weights]:
                raise InputError("velocity must have the shapes of the weights.")
            self.velocity = finite_array("velocity", flatten([np.asarray(v) for v in velocity]))

        is_link = np.ones_like(self.flat)
        for layer in layers_of(is_link, mlp.weights):
            layer[:, -1] = 0
        self._rates = rate * (np.ones_like(is_link) if train_thresholds else is_link)
        self._shrinkage = rate * decay * is_link if decay else None
        self._by_size: dict[int, tuple[Passes, Array]] = {}

    def step(self, x: Array, c: Array) -> Passes:
        """Descend the mean gradient over the columns of `x` and `c`."""
        size = x.shape[1]
        if size not in self._by_size:
            passes = Passes(self.weights, self.mlp.functions, size, self._loss, self.mlp.steepness)
            self._by_size[size] = passes, -self._rates / size
        passes, factors = self._by_size[size]
        passes.forward(x)
        passes.backward(c)
        if self._momentum:
            self.velocity *= self._momentum
            self.velocity += factors * passes.gradient
        else:
            np.multiply(factors, passes.gradient, self.velocity)
        if self._shrinkage is not None:
            self.velocity -= self._shrinkage * self.flat
        self.flat += self.velocity
        return passes
