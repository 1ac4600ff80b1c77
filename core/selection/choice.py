"""Choosing the number of hidden units for one sample."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Array
from ..coding import Coding
from ..limits import InputError, Range
from . import limits
from .checks import increasing_sizes, regression_data
from .criteria import PenaltyLike, penalty_values
from .estimator import Estimator, Fits
from .model import Regressor, parameter_count
from .scaling import as_regressor
from .space import Space


@dataclass(frozen=True, eq=False)
class Selection:
    """The best network of each size, and the size that a penalty chooses."""

    n: int
    d: int  # the inputs that vary: a constant column has no weights to count
    sigma: float | None
    penalty: PenaltyLike
    fits: dict[int, Regressor] = field(repr=False)  # by k, canonical, in the data's units
    rss: Array = field(repr=False)  # this and the other arrays follow the order of `fits`
    log_likelihood: Array = field(repr=False)
    converged: Array = field(repr=False)
    at_bound: Array = field(repr=False)
    penalties: Array = field(init=False, repr=False)
    k_hat: int = field(init=False)

    def __post_init__(self) -> None:
        units = list(self.fits)
        values = penalty_values(self.penalty, self.n, units, self.d, self.sigma is not None)
        object.__setattr__(self, "penalties", values)
        object.__setattr__(self, "k_hat", units[np.argmax(self.scores)])

    @property
    def scores(self) -> Array:
        """T_n(k). Ties go to the smaller k."""
        return np.asarray(self.log_likelihood - self.penalties)

    @property
    def model(self) -> Regressor:
        return self.fits[self.k_hat]

    @cached_property
    def table(self) -> pd.DataFrame:
        units = list(self.fits)
        columns = {
            "parameters": [parameter_count(k, self.d) + (self.sigma is None) for k in units],
            "rss": self.rss,
            "log_likelihood": self.log_likelihood,
            "penalty": self.penalties,
            "score": self.scores,
            "converged": self.converged,
            "at_bound": self.at_bound,
        }
        return pd.DataFrame(columns, index=pd.Index(units, name="k"))

    def predict(self, x: ArrayLike, k: int | None = None) -> Array:
        """The chosen network's output, or that of the best one with k units."""
        fitted = Range(min(self.fits), max(self.fits), whole=True)
        return self.fits[self.k_hat if k is None else fitted.check_int("k", k)].predict(x)

    def with_coding(self, coding: Coding | None) -> "Selection":
        """The same fits, taking a table's columns by name as `coding` says."""
        return replace(self, fits={k: replace(fit, coding=coding) for k, fit in self.fits.items()})

    def rescored(self, penalty: PenaltyLike) -> "Selection":
        """The same fits under another penalty."""
        return replace(self, penalty=penalty)


def select_hidden_units(
    x: ArrayLike,
    y: ArrayLike,
    min_units: int = 1,
    max_units: int = 6,
    sigma: float | None = None,
    seed: int = 0,
    *,
    penalty: PenaltyLike = "BIC",
    activation: str = "tanh",
    bound: float = limits.DEFAULT_BOUND,
    eta: float = limits.DEFAULT_ETA,
) -> Selection:
    """Fit each k by maximum likelihood, and choose the one with the best penalised score.

    `x` is (n, d). If its columns have names, the networks take those of any table by name.
    `sigma` is the noise's standard deviation in y's units, or None to estimate it.
    `bound` and `eta` define the compact set, on standardised x and y.
    """
    selections = select_along(
        x, y, None, min_units, max_units, sigma, seed,
        penalty=penalty, activation=activation, bound=bound, eta=eta,
    )  # fmt: skip
    return next(selections)


def select_along(
    x: ArrayLike,
    y: ArrayLike,
    sizes: Iterable[int] | None,
    min_units: int = 1,
    max_units: int = 6,
    sigma: float | None = None,
    seed: int = 0,
    *,
    penalty: PenaltyLike = "BIC",
    activation: str = "tanh",
    bound: float = limits.DEFAULT_BOUND,
    eta: float = limits.DEFAULT_ETA,
) -> Iterator[Selection]:
    """Yield the selection on the first n rows for each n in `sizes`, smallest first.

    Each search starts from the fits before it, so a result depends on the smaller sizes listed
    and not on the larger. None stands for the whole sample alone.
    """
    coding = Coding.of_numbers(x, y)
    x, y = regression_data(x, y)
    sizes = (len(y),) if sizes is None else increasing_sizes(sizes)
    if sizes[-1] > len(y):
        raise InputError(f"sizes must be at most the {len(y):,} rows of x, not {sizes[-1]:,}.")
    used = _varies(x[: sizes[0]])
    where = f" over the first {sizes[0]} rows" if sizes[0] < len(y) else ""
    if not _varies(y[: sizes[0]]):
        raise InputError(f"y is constant{where}, so there is nothing to explain.")
    if not used.any():
        raise InputError(f"Every column of x is constant{where}, so none can explain y.")
    if (used != _varies(x[: sizes[-1]])).any():
        raise InputError(f"A column of x is constant{where} only: start sizes from a larger n.")
    space = Space(int(used.sum()), activation, bound, eta)
    estimator = Estimator(space, min_units, max_units, sigma, seed)
    estimator.check_rows(sizes[0])
    penalty_values(penalty, sizes[0], estimator.units(sizes[0]), space.d, sigma is not None)
    path = estimator.fit_along(np.ascontiguousarray(x.T[used])[None], y[None], sizes)
    return (_selection(fits, estimator, used, penalty).with_coding(coding) for fits in path)


def _varies(values: Array) -> Array:
    """Whether each column varies by more than rounding."""
    size = np.abs(values).max(axis=0)
    return np.asarray(np.ptp(values, axis=0) > np.maximum(4 * np.spacing(size), 1e-90))


def _selection(fits: Fits, estimator: Estimator, used: Array, penalty: PenaltyLike) -> Selection:
    space, scaling = estimator.space, fits.scaling[0]
    models = {}
    for k, theta in zip(fits.units, fits.thetas, strict=True):
        found = as_regressor(scaling.to_data_units(theta[0]), used, space.activation)
        canonical = found.canonical()
        # Turning logistic units over moves β, and must not carry it out of the set.
        moved = theta[0, 0] + (canonical.beta - found.beta) / scaling.y_scale
        models[k] = canonical if abs(moved) <= space.bound * (1 + 1e-9) else found
    columns = (fits.rss[0], fits.log_likelihood[0], fits.converged[0], fits.at_bound[0])
    return Selection(fits.n, space.d, estimator.sigma, penalty, models, *columns)
