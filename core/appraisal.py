"""A chosen network on real data: its error on unseen rows, and each input's effect."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .arrays import Array
from .limits import SEED, InputError, Range
from .selection import Regressor, select_hidden_units
from .selection.checks import input_matrix, regression_data

_FOLDS = 5
_ENOUGH_HELD_OUT = 1_000  # rows: further folds would cost time and change little
_EFFECT_ROWS = 500


def held_out_errors(x: ArrayLike, y: ArrayLike, max_units: int = 6, seed: int = 0) -> pd.DataFrame:
    """The error of the network, a straight line and the mean, on rows that they did not see.

    The rows are shuffled into five folds. The whole selection, k = 0 included, is run again
    without each fold in turn, until a thousand rows or all have been predicted. `rmse` is in y's
    units; `excess` is a model's rmse less the network's. Standard errors are taken between rows.
    """
    x, y = regression_data(x, y)
    order = np.random.default_rng([SEED.check_int("seed", seed), 5]).permutation(len(y))
    residuals: list[Array] = []
    for held in np.array_split(order, min(_FOLDS, len(y))):
        seen = np.delete(np.arange(len(y)), held)
        try:
            choice = select_hidden_units(x[seen], y[seen], 0, max_units, seed=seed)
        except InputError as error:
            raise InputError(f"No fifth of the rows can be held out. {error}") from None
        line = _straight_line(x[seen], y[seen], x[held])
        predictions = [choice.predict(x[held]), line, np.full(len(held), y[seen].mean())]
        residuals.append(y[held] - np.array(predictions))
        if sum(fold.shape[1] for fold in residuals) >= _ENOUGH_HELD_OUT:
            break
    squares = np.square(np.hstack(residuals))
    rmse = np.sqrt(squares.mean(axis=1))
    # To first order, each row moves the rmse by its square over twice the rmse.
    influence = squares / np.maximum(2 * rmse[:, None], np.finfo(float).tiny)
    rows = squares.shape[1]
    columns = {
        "rmse": rmse,
        "std_error": influence.std(axis=1, ddof=1) / np.sqrt(rows),
        "excess": rmse - rmse[0],
        "excess_std_error": (influence - influence[0]).std(axis=1, ddof=1) / np.sqrt(rows),
        "rows": rows,
    }
    return pd.DataFrame(columns, index=["network", "straight line", "mean"])


def effect_curves(network: Regressor, x: ArrayLike, points: int = 100) -> list[pd.DataFrame]:
    """For each input, the mean `prediction` when that input is set to each `value` in its range.

    This is the partial dependence: the other inputs keep their values in a few hundred rows of x.
    """
    x = input_matrix(x)
    points = Range(2, 10_000, whole=True).check_int("points", points)
    rows = x[np.random.default_rng(0).permutation(len(x))[:_EFFECT_ROWS]]
    curves = []
    for position, column in enumerate(x.T):
        is_binary = np.isin(column, (0, 1)).all()
        values = np.linspace(column.min(), column.max(), 2 if is_binary else points)
        varied = np.repeat(rows[None], len(values), axis=0)
        varied[:, :, position] = values[:, None]
        predictions = network.predict(varied.reshape(-1, x.shape[1])).reshape(len(values), -1)
        curves.append(pd.DataFrame({"value": values, "prediction": predictions.mean(axis=1)}))
    return curves


def _straight_line(x: Array, y: Array, new_x: Array) -> Array:
    """Least squares on standardised inputs, so that their units and offsets do not matter."""
    centre, spread = x.mean(axis=0), np.ptp(x, axis=0)
    scale = np.where(spread > 0, spread, np.inf)
    slopes = np.linalg.lstsq((x - centre) / scale, y - y.mean())[0]
    return np.asarray(y.mean() + (new_x - centre) / scale @ slopes)
