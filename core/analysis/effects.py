"""What each input does to a network's prediction."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Array
from ..coding import Column
from ..limits import InputError, Range
from ..selection import Regressor
from .sample import Sample

_ROWS, _POINTS = 500, 100


def effect_curves(network: Regressor, x: ArrayLike, points: int = _POINTS) -> list[pd.DataFrame]:
    """For each input, the mean `prediction` when that input is set to each `value` in its range.

    This is the partial dependence: the other inputs keep their values in a few hundred rows of x.
    """
    x = network.inputs(x)
    x = x[~np.isnan(x).any(axis=1)]
    points = Range(2, 10_000, whole=True).check_int("points", points)
    if not len(x):
        raise InputError("x has no complete row, and an effect is a mean over the rows of x.")
    curves = []
    for position, column in enumerate(x.T):
        is_binary = np.isin(column, (0, 1)).all()
        values = np.linspace(column.min(), column.max(), 2 if is_binary else points)
        means = _mean_predictions(network, x, [position], values[:, None])
        curves.append(pd.DataFrame({"value": values, "prediction": means}))
    return curves


def input_effects(model: Regressor, sample: Sample) -> dict[str, pd.Series[float]]:
    """For each of the table's inputs, the mean prediction by coded value, on the fitted scale.

    A category's value is its place among the column's categories.
    """
    model, owners, effects = on_fitted_scale(model, sample), np.array(sample.owners), {}
    for column in sample.coding.inputs:
        positions = np.flatnonzero(owners == column.name).tolist()
        if column.categories:
            values = np.arange(len(column.categories), dtype=float)
            settings = np.eye(len(values))[:, 1:]
        else:
            values = np.unique(sample.x[:, positions])
            if len(values) > 2:
                values = np.linspace(values[0], values[-1], _POINTS)
            settings = values[:, None]
        means = _mean_predictions(model, sample.x, positions, settings)
        effects[column.name] = pd.Series(means, values)
    return effects


def on_fitted_scale(model: Regressor, sample: Sample) -> Regressor:
    """The model that predicts `sample.y`: a logarithm is not undone, but bounds are kept."""
    target = Column(sample.roles.target, bounds=sample.coding.target.bounds)
    return replace(model, coding=replace(sample.coding, target=target))


def _mean_predictions(network: Regressor, x: Array, positions: list[int], settings: Array) -> Array:
    """The mean over rows of x, when its columns at `positions` take each row of `settings`."""
    rows = x[np.random.default_rng(0).permutation(len(x))[: _ROWS if x.shape[1] > 1 else 1]]
    varied = np.repeat(rows[None], len(settings), axis=0)
    varied[:, :, positions] = settings[:, None]
    predictions = network.predict(varied.reshape(-1, x.shape[1]))
    return np.asarray(predictions.reshape(len(settings), -1).mean(axis=1))
