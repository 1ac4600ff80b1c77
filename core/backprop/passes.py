"""The forward and the backward pass, which serve the traced step and fast training alike.

Layers run from 0 to q, w_ij^L joins cell j of layer L−1 to cell i of layer L, and c is the target.

    s_i^L = Σ_j w_ij^L y_j^(L−1)        y_i^L = φ(s_i^L)        E = ½ Σ_i (y_i^q − c_i)²
    δ_i^q = (y_i^q − c_i) φ′(s_i^q)     δ_i^L = φ′(s_i^L) Σ_m δ_m^(L+1) w_mi^(L+1)
    ∂E/∂w_ij^L = δ_i^L y_j^(L−1)

With cross-entropy φ′ cancels out of δ^q, which is k (y − c) for a sigmoid and y − c for softmax.

Arrays here have a column per example. A threshold is the weight on a last row of ones, so a layer
is one product. On small networks the cost is the number of NumPy calls, hence the kept buffers.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ..activations import Activation
from ..arrays import Array

_VALUES_PER_BLOCK = 16_384  # of the widest layer: stays in the processor's cache


def _softmax(s: Array) -> Array:
    powers = np.exp(s - s.max(axis=0))
    y: Array = powers / powers.sum(axis=0)
    return y


# The derivatives are those of a cell with respect to its own sum: `Passes` adds the cross terms.
SOFTMAX = Activation(_softmax, lambda y: y * (1 - y), lambda y: y * (1 - y) * (1 - 2 * y))


def flatten(layers: Sequence[Array]) -> Array:
    return np.concatenate([layer.ravel() for layer in layers])


def layers_of(flat: Array, like: Sequence[Array]) -> list[Array]:
    """Views of `flat` in the shapes of `like`."""
    views, start = [], 0
    for layer in like:
        views.append(flat[start : start + layer.size].reshape(layer.shape))
        start += layer.size
    return views


class Passes:
    """Every intermediate value for batches of `size` examples. `weights` may change in place.

    `states` covers layers 0 to q; `sums`, `deltas` and `gradients` cover layers 1 to q.
    """

    def __init__(
        self,
        weights: Sequence[Array],
        functions: Sequence[Activation],
        size: int,
        loss: str = "squared",
        steepness: float = 1.0,
    ) -> None:
        self.size, self._is_squared = size, loss == "squared"
        self._output, self._steepness = functions[-1], steepness
        padded = [np.ones((w.shape[1], size)) for w in weights]
        self.states = [y[:-1] for y in padded] + [np.empty((len(weights[-1]), size))]
        self.sums = [np.empty((len(w), size)) for w in weights]
        self.deltas = [np.empty_like(s) for s in self.sums]
        self.gradient = np.empty(sum(w.size for w in weights))  # summed over the batch
        self.gradients = layers_of(self.gradient, weights)

        phis = [phi.function for phi in functions]
        self._upward = list(zip(weights, padded, self.sums, phis, self.states[1:], strict=True))
        self._downward = [
            (weights[n][:, :-1].T, self.deltas[n], self.deltas[n - 1], phi.slope, self.states[n])
            for n, phi in reversed(list(enumerate(functions[:-1], start=1)))
        ]
        self._products = list(zip(self.deltas, [y.T for y in padded], self.gradients, strict=True))

    def forward(self, x: Array) -> None:
        self.states[0][...] = x
        for w, below, s, phi, y in self._upward:
            y[...] = phi(w.dot(below, s))

    def error(self, c: Array) -> float:
        """E, summed over the batch. Cross-entropy is taken from s, so that y = 0 does no harm."""
        y, s = self.states[-1], self.sums[-1]
        if self._is_squared:
            return float(np.square(y - c).sum()) / 2
        if self._output is SOFTMAX:
            return float((c * (np.logaddexp.reduce(s, axis=0) - s)).sum())
        z = self._steepness * s
        return float((np.log1p(np.exp(-abs(z))) + z * ((z > 0) - c)).sum())

    def backward(self, c: Array) -> None:
        y = self.states[-1]
        delta = np.subtract(y, c, self.deltas[-1])
        if self._output is SOFTMAX:
            if self._is_squared:
                delta[...] = y * (delta - (delta * y).sum(axis=0))
        else:
            delta *= self._output.slope(y) if self._is_squared else self._steepness
        for w, above, delta, slope, y in self._downward:
            w.dot(above, delta)
            delta *= slope(y)
        for delta, below, gradient in self._products:
            delta.dot(below, gradient)


def forward_in_blocks(
    weights: Sequence[Array],
    functions: Sequence[Activation],
    x: Array,
    loss: str = "squared",
    steepness: float = 1.0,
) -> Iterator[tuple[slice, Passes]]:
    """The forward pass over any number of rows of `x`, in bounded memory."""
    block = max(_VALUES_PER_BLOCK // max(max(w.shape) for w in weights), 64)
    passes = None
    for start in range(0, len(x), block):
        rows = slice(start, start + block)
        if passes is None or passes.size != len(x[rows]):
            passes = Passes(weights, functions, len(x[rows]), loss, steepness)
        passes.forward(x[rows].T)
        yield rows, passes
