"""Gaussian averages of functions of g·u that stay accurate at high gain.

At high gain f_g is nearly a step and f_g′ a narrow spike, which Gauss–Hermite nodes miss. This rule
is Gauss–Legendre on panels whose edges follow both the Gaussian and the step.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array

_GAUSSIAN_EDGES = np.linspace(-12, 12, 17)  # in standard deviations
_STEP_EDGES = np.array([-18, -12, -8, -5, -3, -1.8, -0.8, 0, 0.8, 1.8, 3, 5, 8, 12, 18])  # in g·u
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_TINY = 1e-100  # stands in for zero in divisions; any rule is exact for a constant


def gaussian_rule(mean: ArrayLike, variance: ArrayLike, g: ArrayLike) -> tuple[Array, Array]:
    """Nodes u and weights w such that Σ w F(u) is E F(u), for u ~ N(mean, variance).

    The arguments broadcast together; nodes and weights gain a last axis to sum over.
    """
    centre, spread = np.asarray(mean)[..., None], np.sqrt(variance)[..., None]
    step = (_STEP_EDGES / (np.asarray(g)[..., None] + _TINY) - centre) / (spread + _TINY)
    edges = np.empty((*step.shape[:-1], _STEP_EDGES.size + _GAUSSIAN_EDGES.size))
    edges[..., : _STEP_EDGES.size] = step.clip(_GAUSSIAN_EDGES[0], _GAUSSIAN_EDGES[-1])
    edges[..., _STEP_EDGES.size :] = _GAUSSIAN_EDGES
    edges.sort()

    half_widths = (edges[..., 1:, None] - edges[..., :-1, None]) / 2
    flat = (*step.shape[:-1], -1)
    h = (edges[..., :-1, None] + half_widths * (_NODES + 1)).reshape(flat)
    weights = (half_widths * _WEIGHTS).reshape(flat) * np.exp(-0.5 * h * h)
    return centre + spread * h, weights / weights.sum(axis=-1, keepdims=True)
