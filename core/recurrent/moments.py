"""Moments of the activations, with standard errors taken between networks.

Neurons of one network are correlated; networks are independent. Each statistic is therefore
linearised (the delta method) into one contribution per network, whose spread gives its error.
`rarity.py` says when that spread cannot be trusted; the error is then NaN.
"""

import numpy as np
import pandas as pd

from ..arrays import Array
from . import rarity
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


def estimate(x: Array, straggle: float = 0) -> tuple[Array, Array]:
    """The statistics of `x`, of shape (networks, neurons read), and their standard errors."""
    mean = float(x.mean())
    return from_powers(mean, powers(x, mean), straggle)


def powers(x: Array, centre: float) -> Array:
    """Each network's averages of (x − centre)^1…4, a row per power."""
    first = x - centre
    second = first * first
    sums = [first.sum(axis=1), second.sum(axis=1), *(np.vecdot(second, p) for p in (first, second))]
    return np.asarray(np.stack(sums) / x.shape[1])


def from_powers(centre: float, averages: Array, straggle: float) -> tuple[Array, Array]:
    """Like `estimate`, from `powers` about any centre near the mean."""
    networks, overall = averages.shape[1], averages.mean(axis=1)
    mean, central = _recentre(centre, overall)
    per_network = np.einsum("ab,bn->an", _uncentre(centre - mean), averages - overall[:, None])
    covariance = np.einsum("an,bn->ab", per_network, per_network) / (networks * (networks - 1))
    slopes = _slopes(mean, central)
    squared_errors = np.einsum("sa,ab,sb->s", slopes, covariance, slopes)
    errors = np.sqrt(np.maximum(squared_errors, 0) + _bends(mean, central, covariance) ** 2 / 2)
    # A long tail shows in a higher moment first: the second warns for M1, the fourth for the rest.
    long_tail = rarity.is_decided_by_few(per_network, above_only=True)[[1, 3, 3, 3, 3, 3, 3]]
    contributions = np.einsum("sa,an->sn", slopes, per_network)
    errors[long_tail | rarity.is_decided_by_few(contributions)] = np.nan
    if rarity.is_another_state(straggle, variance=max(central[1], 0)):
        errors[:] = np.nan
    return statistics(mean, central), errors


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


def why_no_error(values: Array, errors: Array, networks: int) -> str | None:
    """Why some statistic has a value and no error, or None if each has its error."""
    if not np.isnan(errors[np.isfinite(values)]).any():
        return None
    if networks < rarity.FEWEST_NETWORKS:
        return f"an error takes at least {rarity.FEWEST_NETWORKS} networks"
    return (
        f"rare networks or neurons can decide these moments, and {networks:,} networks hold too "
        "few of them, so the true values may be far from these"
    )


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


def _bends(mean: float, central: Array, covariance: Array) -> Array:
    """The second differences of the statistics over one standard error of the mean.

    Networks split evenly between two states put the variance and the kurtosis at an extreme. The
    slopes vanish there, and the bend is all of the error.
    """
    if central[1] < 2 * CONSTANT or covariance[0, 0] == 0:
        return np.zeros(len(NAMES))
    fraction = 0.1  # a whole error could take the variance of a small sample below zero
    step = fraction * covariance[0] / np.sqrt(covariance[0, 0])
    below, at, above = (statistics(*_recentre(mean, central + k * step)) for k in (-1, 0, 1))
    return np.asarray((below - 2 * at + above) / fraction**2)


def _recentre(centre: float, averages: Array) -> tuple[float, Array]:
    """The mean and the central moments, from the averages of (x − centre)^1…4."""
    shift = float(averages[0])
    return centre + shift, _uncentre(-shift) @ averages + (-shift) ** np.arange(1, 5)
