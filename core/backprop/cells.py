"""What a layer's cells compute, y = φ(s), and the slope φ′(s), which is found from y.

Arrays have a row per cell and a column per example. k is the steepness of the sigmoid.
"""

import numpy as np

from ..arrays import Array
from ..compiled import exp, in_place, kernel, tanh, view

NAMES = ("logistic", "tanh", "relu", "linear", "softmax")
LOGISTIC, TANH, RELU, LINEAR, SOFTMAX = range(len(NAMES))


@in_place
def activate(phi: int, k: float, sums: Array, outputs: Array) -> None:
    s, y = view(sums, (sums.size,)), view(outputs, (outputs.size,))
    if phi == LOGISTIC:
        for i in range(len(s)):
            y[i] = 1 / (1 + exp(-k * s[i]))
    elif phi == TANH:
        for i in range(len(s)):
            y[i] = tanh(s[i])
    elif phi == RELU:
        for i in range(len(s)):
            y[i] = 0.0 if s[i] < 0 else s[i]
    elif phi == LINEAR:
        for i in range(len(s)):
            y[i] = s[i]
    else:
        _softmax(sums, outputs)


@in_place
def multiply_by_slope(phi: int, k: float, outputs: Array, values: Array) -> None:
    """For softmax, the slope is that of a cell with respect to its own sum."""
    y, value = view(outputs, (values.size,)), view(values, (values.size,))
    if phi == TANH:
        for i in range(len(y)):
            value[i] *= 1 - y[i] * y[i]
    elif phi == RELU:
        for i in range(len(y)):
            value[i] *= y[i] > 0
    elif phi != LINEAR:
        steepness = k if phi == LOGISTIC else 1.0
        for i in range(len(y)):
            value[i] *= steepness * y[i] * (1 - y[i])


@kernel
def _softmax(s: Array, y: Array) -> None:
    cells, examples = s.shape
    largest, total = s[0].copy(), np.zeros(examples)
    for i in range(cells):
        for e in range(examples):
            largest[e] = s[i, e] if s[i, e] > largest[e] else largest[e]
    for i in range(cells):
        for e in range(examples):
            y[i, e] = exp(s[i, e] - largest[e])  # which cannot overflow
        for e in range(examples):
            total[e] += y[i, e]
    for i in range(cells):
        for e in range(examples):
            y[i, e] /= total[e]
