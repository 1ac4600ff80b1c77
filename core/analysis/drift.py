"""BIC's choice when the noise may remember the row before: r(t) = ρ r(t − 1) + e(t).

Units can follow noise that wanders, as a random walk's does. They then leave residuals that hide
how slowly it moves, and they even predict a held-out block, from the rows on both sides of it. But
ρ explains such a series better than they do, with one parameter.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..selection import Regressor
from ..selection.criteria import PENALTIES, log_likelihood


def choice_with_drift(x: Array, y: Array, models: Sequence[Regressor], scores: Array) -> int:
    """The place of the best of `models`, when each may add ρ to raise its BIC score."""
    price = PENALTIES["BIC"].per_parameter(len(y))
    gains = np.array([_gain(y - model.predict(x), y.std()) for model in models])
    return int(np.argmax(scores[: len(models)] + np.maximum(gains - price, 0)))


def _gain(residuals: Array, y_scale: float) -> float:
    """What the best ρ from 0 to 1 adds to the log-likelihood."""
    now, before = residuals[1:], residuals[:-1]
    rho = np.clip(now @ before / (before @ before or 1), 0, 1)
    rss = np.square([now, now - rho * before]).sum(axis=1)
    without, with_rho = log_likelihood(rss, len(now), None, y_scale)
    return float(with_rho - without)
