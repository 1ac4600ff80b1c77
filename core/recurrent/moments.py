"""Moments of the activations, with standard errors taken between networks.

Neurons of one network are correlated; networks are independent. Each statistic is therefore
linearised (the delta method) into one contribution per network, whose spread gives its error.
"""

import numpy as np
import pandas as pd

from ..arrays import Array
from .network import RandomNetwork

NAMES = ("M1", "M2", "M3", "M4", "variance", "skewness", "kurtosis")

# Below this variance, the shape of the law is rounding error.
CONSTANT = 1e-12

_ROWS = pd.Index(NAMES)


def statistics(mean: float, central: Array) -> Array:
    """The seven statistics, from the mean and the central moments of order 1 to 4."""
    variance, third, fourth = central[1:]
    raw = _uncentre(mean) @ central + mean ** np.arange(1, 5)
    if variance < CONSTANT:
        return np.array([*raw, 0.0, np.nan, np.nan])
    return np.array([*raw, variance, third / variance**1.5, fourth / variance**2])


def estimate(x: Array) -> tuple[Array, Array]:
    """The statistics of `x`, of shape (networks, neurons read), and their standard errors."""
    mean = float(x.mean())
    first = x - mean
    second = first * first
    per_network = np.stack(
        [
            first.mean(axis=1),
            second.mean(axis=1),
            np.einsum("ij,ij->i", second, first) / x.shape[1],
            np.einsum("ij,ij->i", second, second) / x.shape[1],
        ]
    )
    central = per_network.mean(axis=1)
    per_network -= central[:, None]
    covariance = np.einsum("an,bn->ab", per_network, per_network) / (len(x) * (len(x) - 1))
    slopes = _slopes(mean, central)
    squared_errors = np.einsum("sa,ab,sb->s", slopes, covariance, slopes)
    return statistics(mean, central), np.sqrt(np.maximum(squared_errors, 0))


def as_table(**columns: Array) -> pd.DataFrame:
    return pd.DataFrame(columns, index=_ROWS)


def why_undefined(net: RandomNetwork, values: Array) -> str | None:
    """Why skewness and kurtosis have no value, or None if they have one."""
    if not np.isnan(values[-1]):
        return None
    if net.g == 0:
        return "with g = 0 the transfer function is flat, so every activation is ½"
    if net.sigma_j == net.sigma_theta == 0:
        return "with σ_J = σ_θ = 0 all neurons have the same input, so x is constant"
    if min(values[0], 1 - values[0]) < 1e-3:
        return f"the neurons are saturated, with every activation at {round(values[0])}"
    return "the activations do not vary"


def _uncentre(mean: float) -> Array:
    """The binomial coefficients that turn powers of x − mean into powers of x."""
    return np.array(
        [
            [1, 0, 0, 0],
            [2 * mean, 1, 0, 0],
            [3 * mean**2, 3 * mean, 1, 0],
            [4 * mean**3, 6 * mean**2, 4 * mean, 1],
        ]
    )


def _slopes(mean: float, central: Array) -> Array:
    """The derivatives of the statistics with respect to the averages of (x − mean)^1…4."""
    variance, third, fourth = central[1:]
    d_variance = np.array([0, 1, 0, 0])
    if variance < CONSTANT:
        return np.vstack([_uncentre(mean), 0 * d_variance, np.full((2, 4), np.nan)])
    # The first entries account for the mean being estimated too.
    d_third = np.array([-3 * variance, 0, 1, 0])
    d_fourth = np.array([-4 * third, 0, 0, 1])
    d_skewness = (d_third - 1.5 * third / variance * d_variance) / variance**1.5
    d_kurtosis = (d_fourth - 2 * fourth / variance * d_variance) / variance**2
    return np.vstack([_uncentre(mean), d_variance, d_skewness, d_kurtosis])
