"""The distance between two copies of one network that start close together.

In the mean field, copies at mean squared distance d have potentials s + η¹ and s + η², where s is
shared and each η is independent, of variance σ_J² d / 2. The next d is 2 E Var(f_g(s + η) | s).
This equals 2 (q − c) for the overlap c, but loses no digits when d is tiny.
"""

import math

import numpy as np

from ...arrays import Array
from ...threads import serial_blas
from ..limits import T_M
from ..network import RandomNetwork
from ..quadrature import gaussian_rule
from ..theory import MeanField, mean_field
from . import limits
from .drawn import draw_network, slope

_LINEAR = 1e-6  # for g·η below this, f_g is straight and its differences would be rounding


def separation(net: RandomNetwork, steps: int = 100, nudge: float = 1e-6, seed: int = 0) -> Array:
    """The root mean squared distance at t = 0, …, steps, each neuron being moved by ± `nudge`."""
    steps, nudge = T_M.check_int("steps", steps), limits.NUDGE.check("nudge", nudge)
    drawn = draw_network(net, seed)
    signs = np.random.default_rng(seed).choice([-1, 1], net.n_neurons)
    pair = np.array([drawn.start, drawn.start + nudge * signs])
    distances = [nudge]
    with serial_blas():
        for _ in range(steps):
            pair = drawn.step(pair)
            distances.append(math.dist(*pair) / math.sqrt(net.n_neurons))
    return np.array(distances)


def mean_field_separation(net: RandomNetwork, steps: int = 100, nudge: float = 1e-6) -> Array:
    """What the theory predicts for `separation`."""
    steps, distances = T_M.check_int("steps", steps), [limits.NUDGE.check("nudge", nudge)]
    law = mean_field(net, t_m=1)
    for _ in range(steps):
        distances.append(_next_distance(law, distances[-1]))
        law = law.next()
    return np.array(distances)


def _next_distance(law: MeanField, distance: float) -> float:
    net = law.net
    spread = net.sigma_j * distance / math.sqrt(2)
    blurred_gain = net.g / math.hypot(1, net.g * spread)  # η widens the step, as s sees it
    shared, weights = gaussian_rule(law.u_mean, max(law.u_variance - spread**2, 0), blurred_gain)
    if net.g * spread < _LINEAR:
        return spread * math.sqrt(2 * weights @ slope(net.transfer(shared), net.g) ** 2)
    u, inner = gaussian_rule(shared, spread**2, net.g)
    x = net.transfer(u)
    x -= np.vecdot(inner, x)[:, None]
    return math.sqrt(2 * weights @ np.vecdot(inner, x * x))
