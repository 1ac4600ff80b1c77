"""Choosing the number of hidden units for one sample."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Array
from ..coding import Coding
from ..limits import InputError, Range
from ..results import Result
from ..steps import finish
from .checks import increasing_sizes, regression_data
from .criteria import PenaltyLike, penalty_values
from .estimator import Estimator, Fits
from .model import Regressor, canonical_form, parameter_count
from .scaling import as_parts, independent
from .space import nested_spaces


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Result):
    """The best network of each size, and the size that a penalty chooses."""

    n: int
    d: int  # the inputs that count: a constant or collinear column has no weights
    sigma: float | None
    penalty: PenaltyLike
    fits: dict[int, Regressor]  # by k, canonical, in the data's units
    bound: float  # with eta, the compact set that holds them
    eta: float
    rss: Array  # this and the other arrays follow the order of `fits`
    log_likelihood: Array
    converged: Array
    at_bound: Array
    agreed: Array  # how many of the independent `searches` reached the fit
    searches: Array
    penalties: Array = field(init=False)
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
    def weights(self) -> pd.Series[float]:
        """exp T_n(k), scaled to add up to 1. Under BIC, about the chance of each k."""
        odds = np.exp(self.scores - self.scores.max())
        return pd.Series(odds / odds.sum(), pd.Index(list(self.fits), name="k"), name="weight")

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
            "agreed": self.agreed,
            "searches": self.searches,
        }
        return pd.DataFrame(columns, index=pd.Index(units, name="k"))

    def predict(self, x: ArrayLike, k: int | None = None) -> Array:
        """The chosen network's output, or that of the best one with k units."""
        fitted = Range(min(self.fits), max(self.fits), whole=True)
        return self.fits[self.k_hat if k is None else fitted.check_int("k", k)].predict(x)

    def with_coding(self, coding: Coding | None) -> Selection:
        """The same fits, taking a table's columns by name as `coding` says."""
        if coding is None and self.model.coding is None:
            return self
        return replace(self, fits={k: replace(fit, coding=coding) for k, fit in self.fits.items()})

    def rescored(self, penalty: PenaltyLike) -> Selection:
        """The same fits under another penalty."""
        return replace(self, penalty=penalty)

    def to_frame(self) -> pd.DataFrame:
        """A copy of `table`."""
        return self.table.copy()

    def _headline(self) -> str:
        return f"k̂ = {self.k_hat}, from {self.n:,} rows"

    def _overview(self) -> pd.DataFrame:
        return self.table.drop(columns=["agreed", "searches"])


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
    bound: float | None = None,
    eta: float | None = None,
    progress: bool = False,
) -> Selection:
    """Fit each k by maximum likelihood, and choose the one with the best penalised score.

    `x` is (n, d). If its columns have names, the networks take those of any table by name.
    `sigma` is the noise's standard deviation in y's units, or None to estimate it.
    `bound` and `eta` define the compact set, on standardised x and y. With no `bound`, the set
    grows until it no longer decides the choice.

    >>> x, y = core.draw_sample(core.TEACHERS["three-steps"], n=400)
    >>> core.select_hidden_units(x, y, max_units=4).k_hat
    3
    """
    steps = select_in_steps(
        x, y, min_units, max_units, sigma, seed,
        penalty=penalty, activation=activation, bound=bound, eta=eta,
    )  # fmt: skip
    return finish(steps, progress)


def select_in_steps(
    x: ArrayLike,
    y: ArrayLike,
    min_units: int = 1,
    max_units: int = 6,
    sigma: float | None = None,
    seed: int = 0,
    *,
    penalty: PenaltyLike = "BIC",
    activation: str = "tanh",
    bound: float | None = None,
    eta: float | None = None,
) -> Generator[None, None, Selection]:
    """`select_hidden_units` as a generator, which pauses often and returns the selection.

    Bad input is refused at the call, before the first step.
    """
    coding = Coding.of_numbers(x, y)
    x, y = regression_data(x, y)
    columns = np.ascontiguousarray(x.T)
    used = _varies(columns)
    if not _varies(y):
        raise InputError(f"y is constant over its {len(y):,} rows, so there is nothing to explain.")
    if not used.any():
        raise InputError(f"Every column of x is constant over its {len(y):,} rows.")
    if len(y) > len(used) + 1:  # on fewer rows, any columns are collinear
        used[used] = independent(columns[used], y)
    spaces = nested_spaces(int(used.sum()), activation, bound, eta)
    estimator = Estimator(spaces, min_units, max_units, sigma, seed)
    estimator.check_rows(len(y))
    penalty_values(penalty, len(y), estimator.units(len(y)), estimator.d, sigma is not None)

    def steps() -> Generator[None, None, Selection]:
        fits = yield from estimator.fit(columns if used.all() else columns[used], y)
        return _selection(fits, sigma, used, penalty).with_coding(coding)

    return steps()


def select_along(
    x: ArrayLike, y: ArrayLike, sizes: Iterable[int] | None, *arguments: Any, **options: Any
) -> Iterator[Selection]:
    """Yield `select_hidden_units` on the first n rows, for each n in `sizes`, smallest first.

    None stands for the whole sample alone.
    """
    coding = Coding.of_numbers(x, y)
    inputs, target = regression_data(x, y)
    sizes = (len(target),) if sizes is None else increasing_sizes(sizes)
    if sizes[-1] > len(target):
        raise InputError(f"sizes must be at most the {len(target):,} rows of x, not {sizes[-1]:,}.")
    searches = (select_in_steps(inputs[:n], target[:n], *arguments, **options) for n in sizes)
    first = next(searches)  # so that bad input is refused at the call
    return (finish(steps).with_coding(coding) for steps in chain([first], searches))


def _varies(values: Array) -> Array:
    """Whether each line varies by more than rounding."""
    low, high = values.min(axis=-1), values.max(axis=-1)
    return np.asarray(high - low > np.maximum(4 * np.spacing(np.maximum(high, -low)), 1e-90))


def _selection(fits: Fits, sigma: float | None, used: Array, penalty: PenaltyLike) -> Selection:
    space, scaling = fits.space, fits.scaling
    models = {}
    for k, theta in fits.thetas.items():
        found = as_parts(scaling.to_data_units(theta), used)
        canonical = canonical_form(*found, space.activation)
        # Turning logistic units over moves β, and must not carry it out of the set.
        moved = theta[0] + (canonical[0] - found[0]) / scaling.y_scale
        parts = canonical if abs(moved) <= space.bound * (1 + 1e-9) else found
        models[k] = Regressor(*parts, space.activation)
    return Selection(
        fits.n, space.d, sigma, penalty, models, space.bound, space.eta, **fits.columns._asdict()
    )
