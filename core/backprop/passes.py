"""The forward and the backward pass, which serve the traced step and training alike.

Layers run from 0 to q, w_ij^L joins cell j of layer L−1 to cell i of layer L, and c is the target.

    s_i^L = Σ_j w_ij^L y_j^(L−1)        y_i^L = φ(s_i^L)        E = ½ Σ_i (y_i^q − c_i)²
    δ_i^q = (y_i^q − c_i) φ′(s_i^q)     δ_i^L = φ′(s_i^L) Σ_m δ_m^(L+1) w_mi^(L+1)
    ∂E/∂w_ij^L = δ_i^L y_j^(L−1)

With cross-entropy φ′ cancels out of δ^q, which is k (y − c) for a sigmoid and y − c for softmax.

In the code y_i^L is y[L, i, e] for example e, and layer L has n[L] cells. After them comes a 1,
whose weight is the threshold. The sums of a large layer are left to BLAS, as a matrix product.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy.linalg  # noqa: F401  (the BLAS behind a kernel's np.dot, for serial_blas to find)

from ..arrays import Array
from ..compiled import exp, in_place, kernel, view
from .cells import SOFTMAX, activate, multiply_by_slope


class Network(NamedTuple):
    """A network as kernels take it. `hidden` and `output` are activations, as in `cells`."""

    weights: Array  # layer after layer, row after row
    shape: Array
    hidden: int
    output: int
    steepness: float
    is_squared: bool  # or else E is the cross-entropy


def flatten(layers: Sequence[Array]) -> Array:
    return np.concatenate([layer.ravel() for layer in layers])


def layers_of(flat: Array, like: Sequence[Array]) -> list[Array]:
    """Views of `flat` in the shapes of `like`."""
    views, start = [], 0
    for layer in like:
        views.append(flat[start : start + layer.size].reshape(layer.shape))
        start += layer.size
    return views


@in_place
def forward(net: Network, s: Array, y: Array) -> None:
    """From the inputs in y[0], find every s and y."""
    n, q, examples = net.shape, len(net.shape) - 1, y.shape[2]
    for L in range(1, q + 1):
        w = view(net.weights[_start(n, L) :], (n[L], n[L - 1] + 1))
        for e in range(examples):
            y[L - 1, n[L - 1], e] = 1.0
        if _is_large(w, examples):
            _product(w, y[L - 1][: n[L - 1] + 1], s[L][: n[L]])
        else:
            for i in range(n[L]):
                threshold = w[i, n[L - 1]]
                for j in range(n[L - 1]):
                    w_ij = w[i, j]
                    for e in range(examples):
                        so_far = s[L, i, e] if j else threshold
                        s[L, i, e] = so_far + w_ij * y[L - 1, j, e]
        activate(net.output if q == L else net.hidden, net.steepness, s[L][: n[L]], y[L][: n[L]])


@in_place
def backward(net: Network, y: Array, c: Array, delta: Array, gradient: Array) -> None:
    """Find every δ, and then ∂E/∂w summed over the examples."""
    n, q, examples = net.shape, len(net.shape) - 1, y.shape[2]
    _output_deltas(net, y[q], c, delta[q])
    for L in range(q - 1, 0, -1):
        w = view(net.weights[_start(n, L + 1) :], (n[L + 1], n[L] + 1))
        if _is_large(w, examples):
            _product(w.T, delta[L + 1][: n[L + 1]], delta[L][: n[L] + 1])
        else:
            for i in range(n[L]):
                for m in range(n[L + 1]):
                    w_mi = w[m, i]
                    for e in range(examples):
                        so_far = delta[L, i, e] if m else 0.0
                        delta[L, i, e] = so_far + delta[L + 1, m, e] * w_mi
        multiply_by_slope(net.hidden, net.steepness, y[L], delta[L][: n[L]])

    for L in range(1, q + 1):
        dE_dw = view(gradient[_start(n, L) :], (n[L], n[L - 1] + 1))
        if examples > 32 or _is_large(dE_dw, examples):  # a long sum is BLAS's too
            _product(delta[L][: n[L]], y[L - 1][: n[L - 1] + 1].T, dE_dw)
        else:
            for i in range(n[L]):
                for j in range(n[L - 1] + 1):
                    total = 0.0
                    for e in range(examples):
                        total += delta[L, i, e] * y[L - 1, j, e]
                    dE_dw[i, j] = total


@in_place
def _output_deltas(net: Network, y: Array, c: Array, delta: Array) -> None:
    (cells, examples), phi, k = c.shape, net.output, net.steepness
    if phi == SOFTMAX and net.is_squared:  # each output depends on every sum
        for e in range(examples):
            shared = 0.0
            for m in range(cells):
                shared += (y[m, e] - c[m, e]) * y[m, e]
            for i in range(cells):
                delta[i, e] = (y[i, e] - c[i, e] - shared) * y[i, e]
        return
    factor = 1.0 if net.is_squared or phi == SOFTMAX else k
    for i in range(cells):
        for e in range(examples):
            delta[i, e] = factor * (y[i, e] - c[i, e])
    if net.is_squared:
        multiply_by_slope(phi, k, y, delta[:cells])


@in_place
def error(net: Network, s: Array, y: Array, c: Array) -> float:
    """E from the last layer, summed over the examples."""
    (cells, examples), total = c.shape, 0.0
    if net.is_squared:
        for i in range(cells):
            for e in range(examples):
                total += (y[i, e] - c[i, e]) ** 2 / 2
    elif net.output == SOFTMAX:  # −ln y is found from s, since y may have been rounded to 0
        for e in range(examples):
            top = 0
            for i in range(cells):
                top = i if s[i, e] > s[top, e] else top
            surprise = -math.log(y[top, e])
            for i in range(cells):
                total += c[i, e] * (surprise + (s[top, e] - s[i, e]))
    else:
        for i in range(cells):
            for e in range(examples):
                z = net.steepness * s[i, e]
                total += math.log1p(exp(-abs(z))) + z * ((z > 0) - c[i, e])
    return total


@in_place
def _start(n: Array, L: int) -> int:
    """Where the weights of layer L begin."""
    start = 0
    for below in range(1, L):
        start += n[below] * (n[below - 1] + 1)
    return start


@in_place
def _is_large(w: Array, examples: int) -> bool:
    """Whether a call to BLAS pays."""
    return min(w.shape[0], w.shape[1]) > 3 and w.size * examples > 1000


@kernel
def _product(a: Array, b: Array, result: Array) -> None:
    np.dot(a, b, result)
