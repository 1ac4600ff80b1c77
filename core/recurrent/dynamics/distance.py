"""The distance between two copies of one network that start close together.

In the mean field, copies at mean squared distance d have potentials s + η¹ and s + η², where s is
shared and each η is independent, of variance σ_J² d / 2. The next d is 2 E Var(f_g(s + η) | s).
This equals 2 (q − c) for the overlap c, but loses no digits when d is tiny.
"""

from __future__ import annotations

import math

import numpy as np

from ...arrays import Array
from ...limits import InputError
from ...threads import serial_blas
from ..limits import T_M
from ..network import RandomNetwork
from ..quadrature import gaussian_rule
from ..theory import MeanField, mean_field
from . import limits
from .drawn import Network, draw_network, slope
from .stationary import long_run, steady_law

_CLOSE = 1e-6  # a distance that counts as none
_LINEAR = 1e-6  # for g·η below this, f_g is straight and its differences would be rounding
_SMOOTH = 1.0  # and below this, a few Gauss–Hermite nodes resolve it
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(40)


def separation(net: Network, steps: int = 100, *, nudge: float = 1e-6, seed: int = 0) -> Array:
    """The root mean squared distance at t = 0, …, steps, each neuron being moved by ± `nudge`.

    >>> distances = core.separation(core.RandomNetwork(g=2), steps=10)
    >>> print(distances[-1] < distances[0])
    True
    """
    steps, nudge = T_M.check_int("steps", steps), limits.NUDGE.check("nudge", nudge)
    drawn = draw_network(net, seed)
    signs = np.random.default_rng(seed).choice([-1, 1], len(drawn.start))
    pair = np.array([drawn.start, drawn.start + nudge * signs])
    distances = [nudge]
    with serial_blas():
        for _ in range(steps):
            pair = drawn.step(pair)
            distances.append(math.dist(*pair) / math.sqrt(len(signs)))
    return np.array(distances)


def mean_field_separation(net: RandomNetwork, steps: int = 100, *, nudge: float = 1e-6) -> Array:
    """What the theory predicts for `separation`."""
    steps, distances = T_M.check_int("steps", steps), [limits.NUDGE.check("nudge", nudge)]
    law = mean_field(net, t_m=1)
    for _ in range(steps):
        distances.append(_next_distance(law, distances[-1]))
        law = law.next()
    return np.array(distances)


def mean_field_autocorrelation(net: RandomNetwork, lags: int = 30) -> Array:
    """What the theory predicts for `NetworkRun.autocorrelation`, at τ = 0, …, lags.

    The states at t and t + τ are two copies of the network, so their distance is one that the next
    step leaves unchanged, whatever τ. In an infinite network chaos thus has no memory: each neuron
    is a constant plus white noise.
    """
    from scipy.optimize import brentq

    lags, radius = limits.LAGS.check_int("lags", lags), long_run(net).radius
    if radius is None:
        raise InputError("The mean field has no single steady state here: see long_run().")
    law = steady_law(net)
    q, distance = law.values[1], 0.0
    if _next_distance(law, _CLOSE) > _CLOSE:
        distance = brentq(lambda d: _next_distance(law, d) - d, _CLOSE, 2 * math.sqrt(q))
    return np.append(q, np.full(lags, q - distance**2 / 2))


def _next_distance(law: MeanField, distance: float) -> float:
    net = law.net
    spread = net.sigma_j * distance / math.sqrt(2)
    blurred_gain = net.g / math.hypot(1, net.g * spread)  # η widens the step, as s sees it
    shared, weights = gaussian_rule(law.u_mean, max(law.u_variance - spread**2, 0), blurred_gain)
    if net.g * spread < _LINEAR:
        return spread * math.sqrt(2 * weights @ slope(shared, net.g) ** 2)
    shared, weights = shared[weights > 0], weights[weights > 0]
    if net.g * spread < _SMOOTH:
        u, inner = shared[:, None] + spread * _NODES, _WEIGHTS / _WEIGHTS.sum()
    else:
        u, inner = gaussian_rule(shared, spread**2, net.g)
    x = net.transfer(u)
    x -= np.vecdot(inner, x)[:, None]
    return math.sqrt(2 * weights @ np.vecdot(inner, x * x))
