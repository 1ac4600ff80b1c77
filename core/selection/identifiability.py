"""What goes wrong with one unit too many: flat likelihoods, and a ratio that is not χ².

The example is the paper's: the truth is F⁰(x) = a⁰ tanh(w⁰x), and the network has two units.
When a network gives F⁰ + g, with e = y − F⁰(x),

    l_n(θ) − l_n(θ⁰) = (2 Σ e g − Σ g²) / (2σ²).
"""

from __future__ import annotations

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import chdtr, chdtri

from ..arrays import Array, finite_array
from ..limits import InputError
from . import limits
from .checks import regression_data
from .model import Regressor
from .study import Study

TRUE_A, TRUE_W = 1.5, 2.0
ONE_UNIT = Regressor(0, [TRUE_A], [0], [TRUE_W])
MELTING_B = 1.0
LEVEL = 0.05


def split_network(a: float, b: float, w: float) -> Regressor:
    """The true unit, less a weight `a` that it hands to a second unit (b, w).

    It is the true function if a = 0, or if (b, w) = (0, w⁰).
    """
    return Regressor(0, [TRUE_A - a, a], [0, b], [TRUE_W, w])


def melting_network(a: float, w: float) -> Regressor:
    """The true unit and a second one, whose value at x = 0 is taken back out of β.

    It is the true function if a = 0, or if w = 0.
    """
    return Regressor(-a * math.tanh(MELTING_B), [TRUE_A, a], [0, MELTING_B], [TRUE_W, w])


def likelihood_gain(network: Regressor, x: ArrayLike, y: ArrayLike, sigma: float) -> float:
    """l_n(network) − l_n(ONE_UNIT)."""
    x, noise = _inputs_and_noise(x, y)
    change = network.predict(x) - ONE_UNIT.predict(x)
    return float(_gain(noise @ change, change @ change, sigma))


def split_surface(x: Array, y: Array, sigma: float, a: Array, b: float, w: Array) -> Array:
    """The gain of `split_network` over a grid, as (len(a), len(w))."""
    x, noise = _inputs_and_noise(x, y)
    changes = np.tanh(b + np.outer(w, x)) - np.tanh(TRUE_W * x)
    along, squares = changes @ noise, np.vecdot(changes, changes)
    return _gain(np.outer(a, along), np.outer(a**2, squares), sigma)


def melting_surface(x: Array, y: Array, sigma: float, beta: Array, a: Array, w: float) -> Array:
    """The gain of F⁰ + β + a tanh(MELTING_B + w x) over a grid, as (len(beta), len(a))."""
    x, noise = _inputs_and_noise(x, y)
    unit, beta = np.tanh(MELTING_B + w * x), beta[:, None]
    along = beta * noise.sum() + a * (noise @ unit)
    squares = beta**2 * len(x) + 2 * beta * a * unit.sum() + a**2 * (unit @ unit)
    return _gain(along, squares, sigma)


def regular_df(d: int) -> int:
    """The parameters that one more unit brings: the degrees of freedom of a regular model's χ²."""
    return d + 2


def regular_masses(edges: ArrayLike, d: int) -> Array:
    """The probability of each bin under that χ² law."""
    return np.asarray(np.diff(chdtr(regular_df(d), finite_array("edges", edges))))


def regular_threshold(d: int) -> float:
    """The ratio above which that law would reject k⁰, at LEVEL."""
    return float(chdtri(regular_df(d), LEVEL))


def ratio_table(study: Study) -> pd.DataFrame:
    """By n: the mean ratio of k⁰ + 1 against k⁰, and the share of samples that χ² would reject.

    Each has its standard error.
    """
    ratios = study.likelihood_ratios()
    count = len(ratios)
    if count < 2:
        raise InputError("replicates must be at least 2 for a standard error.")
    rejected = ratios > regular_threshold(study.teacher.d)
    # Two more samples on each side (Agresti and Coull), so that a share of 0 keeps an error.
    pulled = (rejected.sum(axis=0) + 2) / (count + 4)
    columns = {
        "mean": ratios.mean(axis=0),
        "mean_error": ratios.std(axis=0, ddof=1) / math.sqrt(count),
        "rejected": rejected.mean(axis=0),
        "rejected_error": np.sqrt(pulled * (1 - pulled) / (count + 4)),
    }
    return pd.DataFrame(columns, index=pd.Index(study.sizes, name="n"))


def _inputs_and_noise(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    x, y = regression_data(x, y)
    return x[:, 0], y - ONE_UNIT.predict(x)


def _gain(along_noise: Array, squares: Array, sigma: float) -> Array:
    return np.asarray((2 * along_noise - squares) / (2 * limits.SIGMA.check("sigma", sigma) ** 2))
