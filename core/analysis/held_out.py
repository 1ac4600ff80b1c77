"""Errors on rows that a model has not seen."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Array
from ..limits import InputError
from ..selection import select_hidden_units
from ..selection.checks import regression_data
from ..steps import finish, noting
from .drift import choice_with_drift
from .fitting import fit_line, fit_mean, fit_networks, rivals
from .folds import FOLDS, Folds, deal

MEAN, LINE = 0, 1  # the models' places, simplest first; that of k units is LINE + k
_ENOUGH_ROWS = 1_000  # further shuffled folds would cost time and change little
# The rows that one fold's models are fitted to. More would hardly change their errors; and in a
# series close neighbours say much the same, while every fold has to be fitted.
_MOST_FITTED, _MOST_FITTED_IN_BLOCKS = 60_000, 20_000


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Each model's residual on each row that was held out, as (models, rows)."""

    residuals: Array  # NaN for a network that some fold has too few rows for
    rows: Array  # their positions
    batch: Array  # see `Folds`
    chosen: Array  # the place of the model that BIC chose without each row

    @property
    def rmse(self) -> Array:
        return np.asarray(np.sqrt(np.mean(self.residuals**2, axis=1)))

    def errors(self, against: int) -> pd.DataFrame:
        """Each model's `rmse`, its `excess` over that at the place `against`, and their errors."""
        rmse = self.rmse
        # To first order, each row moves the rmse by its square over twice the rmse.
        influence = self.residuals**2 / np.maximum(2 * rmse[:, None], np.finfo(float).tiny)
        columns = {
            "rmse": rmse,
            "std_error": self._std_errors(influence),
            "excess": rmse - rmse[against],
            "excess_std_error": self._std_errors(influence - influence[against]),
            "rows": len(self.rows),
        }
        return pd.DataFrame(columns)

    def lead(self, model: int, rival: int) -> float:
        """By how many standard errors `model` predicts better than `rival`, row for row."""
        own, other = self.residuals[[model, rival]] ** 2
        gains = (other - own) / (other.mean() or 1)  # scaled, since they are squared again
        return float(gains.mean() / max(self._std_errors(gains[None])[0], 1e-100))

    def _std_errors(self, values: Array) -> Array:
        """Of the mean of each line of `values`, taken between batches."""
        batch = np.unique(self.batch, return_inverse=True)[1]
        sums = np.array([np.bincount(batch, line - line.mean()) for line in values])
        return np.asarray(sums.std(axis=1, ddof=1) * np.sqrt(sums.shape[1]) / len(batch))


def hold_out(
    x: Array, y: Array, folds: Folds, max_units: int, seed: int, bounds: tuple[float, ...] = ()
) -> Generator[str | None, None, HeldOut]:
    """Fit every model again without each fold in turn, saying which. Predict within `bounds`."""
    sizes = np.bincount(folds.fold)
    enough = int(np.searchsorted(sizes.cumsum(), _ENOUGH_ROWS)) + 1
    count = len(sizes) if folds.correlation else min(enough, len(sizes))
    predictions = np.full((LINE + 1 + max_units, len(y)), np.nan)
    chosen = np.full(len(y), MEAN)
    for fold in range(count):
        held, seen = np.flatnonzero(folds.fold == fold), np.flatnonzero(folds.fold != fold)
        most = _MOST_FITTED_IN_BLOCKS if folds.correlation else _MOST_FITTED
        seen = np.sort(np.random.default_rng([seed, fold]).permutation(seen)[:most])
        models = [fit_mean(x[seen], y[seen]), fit_line(x[seen], y[seen])]
        with suppress(InputError):  # too few rows for a unit, or none that differ
            steps = fit_networks(x[seen], y[seen], max_units, seed)
            doing = f"Testing on held-out rows, fold {fold + 1} of {count}"
            selection = yield from noting(steps, doing)
            models += list(selection.fits.values())[1:]
            chosen[held] = place_of(selection.k_hat)
        for place, model in enumerate(models):
            predictions[place, held] = model.predict(x[held])
    if bounds:
        predictions = predictions.clip(min(bounds), max(bounds))
    rows = np.flatnonzero(folds.fold < count)
    return HeldOut(y[rows] - predictions[:, rows], rows, folds.batch[rows], chosen[rows])


def place_of(k: int) -> int:
    return LINE + k if k else MEAN


def held_out_errors(
    x: ArrayLike, y: ArrayLike, *, max_units: int = 6, seed: int = 0
) -> pd.DataFrame:
    """The error of the network, a straight line and the mean, on rows that they did not see.

    The rows are dealt into five folds, as by `analyse`. The whole selection, k = 0 included, is run
    again without each fold in turn, until a thousand rows or all have been predicted. `rmse` is in
    y's units; `excess` is a model's rmse less the network's.
    """
    x, y = regression_data(x, y)
    selection = select_hidden_units(x, y, 0, max_units, seed=seed)
    models, scores = rivals(selection, x, y)
    eligible = models[: LINE + selection.k_hat + 1]
    folds = deal(x, y, models[choice_with_drift(x, y, eligible, scores)], seed)
    found = finish(hold_out(x, y, folds, max_units, seed))
    if len(y) < FOLDS or (max_units and np.isnan(found.rmse[LINE + 1])):
        raise InputError("No fifth of the rows can be held out: too few would be left for a unit.")
    network = found.residuals[found.chosen, np.arange(len(found.rows))]
    three = np.array([network, found.residuals[LINE], found.residuals[MEAN]])
    errors = HeldOut(three, found.rows, found.batch, found.chosen).errors(against=0)
    return errors.set_axis(["network", "straight line", "mean"])
