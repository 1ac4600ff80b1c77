"""Dealing rows into folds, so that a held-out row has no twin among the rows that are fitted.

A copy of a row is such a twin, and so is its neighbour in a series whose noise drifts slowly.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array
from ..selection import Regressor
from .exact import TOLERANCE
from .fitting import fit_line
from .noise import centred_ranks

FOLDS = 5
_MOST_BLOCKS = 50
_MEMORIES_PER_BLOCK = 5  # so that few of a block's rows remember the block before
_FEWEST_BATCHES = 10  # that a standard error is taken between


@dataclass(frozen=True, eq=False)
class Folds:
    fold: Array  # of each row
    batch: Array  # of each row: the errors of different batches count as independent
    copies: int  # rows that repeat an earlier one, or 0 if they are too few to matter
    correlation: float  # of neighbouring residuals, or 0 if they show none
    block_rows: int = 0  # if they do


def deal(x: Array, y: Array, fit: Regressor, seed: int) -> Folds:
    """Shuffled folds, or blocks of rows if the residuals of `fit` follow their neighbours."""
    original = originals(x, y)
    first = np.unique(original, return_index=True)[1]
    count, copies = len(first), len(y) - len(first)
    copies *= copies > 0.02 * len(y)
    correlation = _neighbour_correlation(x[first], y[first], fit)
    if not correlation:
        place = np.random.default_rng([seed, FOLDS]).permutation(count)
        return Folds(place[original] % FOLDS, original, copies, 0)
    memory = (1 + correlation) / (1 - correlation)  # rows that are worth one independent row
    blocks = int(np.clip(count / (_MEMORIES_PER_BLOCK * memory), FOLDS, _MOST_BLOCKS))
    batch = original * blocks * (2 if blocks < _FEWEST_BATCHES else 1) // count
    return Folds(original * blocks // count % FOLDS, batch, copies, correlation, len(y) // blocks)


def originals(x: Array, y: Array) -> Array:
    """A number for each row, counting up from 0, that copies of a row share.

    Where x and y both take few values, as in a survey, equal rows are coincidences and not copies.
    """
    same_x = pd.DataFrame(x).groupby(list(range(x.shape[1])), sort=False).ngroup().to_numpy()
    same_y = pd.factorize(y)[0]
    same_row = pd.factorize(same_x * len(y) + same_y)[0]
    distinct = same_row.max() + 1
    is_telling = max(same_x.max(), same_y.max()) + 1 > 0.8 * distinct
    return same_row if is_telling and distinct >= 2 * FOLDS else np.arange(len(y))


def _neighbour_correlation(x: Array, y: Array, fit: Regressor) -> float:
    """The correlation of each row's noise with the next one's, or 0 if chance could explain it."""
    if _is_sorted(y) and not any(map(_is_sorted, x.T)):
        return 0  # sorting by the target orders the residuals too, and makes no series of them
    fit = fit if fit.k else fit_line(x, y)  # what a line explains is not noise either
    fitted = fit.predict(x)
    if np.std(y - fitted) < TOLERANCE * y.std():
        return 0  # there is no noise
    # A fit that is smooth along the rows takes about 1/n of the correlation per parameter.
    absorbed = min(fit.n_parameters / len(y), 0.25) * _with_next(fitted)
    correlation = min(_with_next(y - fitted) + absorbed, 0.99)
    return correlation if correlation > max(2.5 / np.sqrt(len(y)), 0.1) else 0


def _with_next(values: Array) -> float:
    """The rank correlation of each value with the next."""
    ranks = centred_ranks(values)
    return float(ranks[1:] @ ranks[:-1])


def _is_sorted(values: Array) -> bool:
    steps = np.diff(values)
    return bool(steps.any() and ((steps >= 0).all() or (steps <= 0).all()))
