"""The choice of hidden units as a scikit-learn estimator."""

from __future__ import annotations

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, finite_array
from .selection import limits, select_hidden_units
from .selection.criteria import PenaltyLike
from .selection.estimator import rows_needed

try:
    from sklearn.base import BaseEstimator, RegressorMixin
    from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data
except ImportError as error:
    raise ImportError(
        "BICRegressor needs scikit-learn 1.6 or later, which is Neurarium's sklearn extra: "
        "pip install 'scikit-learn>=1.6'"
    ) from error


class BICRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A network with one hidden layer, whose size is chosen by a penalised likelihood.

    The parameters are those of `select_hidden_units`, with `random_state` as its `seed`. With
    `min_units=0` it may choose the mean, as it must on too few rows for a unit.

    Fitting sets `k_hat_`, the number of hidden units, and `selection_`, the whole `Selection`.

    >>> x, y = core.draw_sample(core.TEACHERS["three-steps"], n=400)
    >>> core.BICRegressor(max_units=4).fit(x, y).k_hat_
    3
    """

    def __init__(
        self,
        *,
        min_units: int = 0,
        max_units: int = 6,
        sigma: float | None = None,
        penalty: PenaltyLike = "BIC",
        activation: str = "tanh",
        bound: float | None = None,
        eta: float | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.min_units = min_units
        self.max_units = max_units
        self.sigma = sigma
        self.penalty = penalty
        self.activation = activation
        self.bound = bound
        self.eta = eta
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit every size to `X`, of shape (n_samples, n_features), and keep the best."""
        _refuse_masks(X=X, y=y)
        inputs, target = validate_data(self, X, y, y_numeric=True, ensure_min_samples=2)
        options = self.get_params(deep=False)
        seed = options.pop("random_state")
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        limits.UNITS.check("max_units", self.max_units)
        if self.min_units == 0 and len(target) < rows_needed(1, inputs.shape[1], self.sigma):
            options["max_units"] = 0
        self.selection_ = select_hidden_units(inputs, target, seed=seed, **options)
        self.k_hat_ = self.selection_.k_hat
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The chosen network's output for each row of `X`."""
        check_is_fitted(self)
        _refuse_masks(X=X)
        return self.selection_.predict(validate_data(self, X, reset=False))


def _refuse_masks(**arrays: ArrayLike) -> None:
    """scikit-learn's checks would drop a mask, and so use the values under it."""
    for name, values in arrays.items():
        if np.ma.isMaskedArray(values):
            finite_array(name, values)
