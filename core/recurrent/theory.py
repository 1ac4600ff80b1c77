"""The mean field: the law of one neuron in the limit of an infinite network.

    u(t) ~ N(μ, v)      μ(t+1) = J̄ m(t) − θ̄      v(t+1) = σ_J² q(t) + σ_θ²

where m = E x and q = E x², starting from the uniform law's m = 1/2 and q = 1/3.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd
from scipy.special import logit, ndtr

from ..arrays import Array, real_array
from ..results import Result
from . import limits, moments
from .network import RandomNetwork
from .quadrature import gaussian_rule

Values = TypeVar("Values", float, Array)

UNIFORM_MOMENTS = (1 / 2, 1 / 3)


@dataclass(frozen=True, repr=False)
class MeanField(Result):
    """The Gaussian law of u at one time, and its image x under the transfer function."""

    net: RandomNetwork
    u_mean: float
    u_variance: float

    @cached_property
    def _rule(self) -> tuple[Array, Array]:
        u, weights = gaussian_rule(self.u_mean, self.u_variance, self.net.g)
        return self.net.transfer(u), weights

    def next(self) -> MeanField:
        x, weights = self._rule
        # A centred law has m = ½ exactly. Where that balance is unstable, rounding would tip it.
        m = float(weights @ x) if self.u_mean else 0.5
        return _law_after(self.net, m, q=float(weights @ (x * x)))

    @cached_property
    def values(self) -> Array:
        """The column of `moments()`, as an array."""
        x, weights = self._rule
        mean = float(weights @ x)
        return moments.statistics(mean, weights @ np.vander(x - mean, 5, increasing=True)[:, 1:])

    def moments(self) -> pd.DataFrame:
        """The same rows as `Sample.moments()`."""
        return moments.as_table(value=self.values)

    @property
    def undefined_reason(self) -> str | None:
        return moments.why_undefined(self.net, self.values)

    def u_cdf(self, u: Array) -> Array:
        """P(U < u): strict, so that a constant falls in the bin a histogram would put it in."""
        u = real_array("u", u)
        if self.u_variance == 0:
            return np.asarray(np.heaviside(u - self.u_mean, 0))
        return np.asarray(ndtr((u - self.u_mean) / math.sqrt(self.u_variance)))

    def x_cdf(self, x: Array) -> Array:
        """P(X < x). The density diverges at 0 and 1, so compare bin masses, not densities."""
        x = real_array("x", x)
        if self.net.g == 0:
            return np.asarray(np.heaviside(x - 0.5, 0))
        return self.u_cdf(logit(np.clip(x, 0, 1)) / (2 * self.net.g))

    def to_frame(self) -> pd.DataFrame:
        """The same as `moments()`."""
        return self.moments()

    def _headline(self) -> str:
        return f"x for N → ∞, where u has mean {self.u_mean:.5g} and variance {self.u_variance:.5g}"


@dataclass(frozen=True, repr=False)
class UniformStart(MeanField):
    """The law at t = 0: x is uniform, and there is no potential yet."""

    u_mean: float = math.nan
    u_variance: float = math.nan

    def next(self) -> MeanField:
        return _law_after(self.net, *UNIFORM_MOMENTS)

    @cached_property
    def values(self) -> Array:
        return moments.statistics(1 / 2, np.array([0, 1 / 12, 0, 1 / 80]))

    def x_cdf(self, x: Array) -> Array:
        return np.clip(x, 0, 1)

    def _headline(self) -> str:
        return "x is uniform"


def mean_field(net: RandomNetwork, t_m: int = 20) -> MeanField:
    """The theory's law at time `t_m`. It does not depend on `n_neurons`.

    >>> print(core.mean_field(core.RandomNetwork(g=4)).moments().loc["M2", "value"].round(4))
    0.4287
    """
    law: MeanField = UniformStart(net)
    for _ in range(limits.READING_TIME.check_int("t_m", t_m)):
        previous, law = law, law.next()
        if abs(law.u_mean - previous.u_mean) + abs(law.u_variance - previous.u_variance) < 1e-14:
            break
    return law


def potential_law(net: RandomNetwork, m: Values, q: Values) -> tuple[Values, Values]:
    """μ and v, one step after the activations had the moments m and q."""
    return net.j_bar * m - net.theta_bar, net.sigma_j**2 * q + net.sigma_theta**2


def _law_after(net: RandomNetwork, m: float, q: float) -> MeanField:
    return MeanField(net, *potential_law(net, m, q))
