"""Prediction intervals from the misses on held-out rows, which assume no law for the noise.

Each miss is divided by the usual size of the misses near it, so the interval widens where the noise
does. Quantiles of these ratios then give its ends (conformal prediction).
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array
from ..limits import InputError
from ..selection.resampling import LEVEL

_ROWS_PER_BIN, _MOST_BINS = 25, 12
_MOST_RATIOS = 5000


@dataclass(frozen=True, eq=False)
class Misses:
    along: int  # what their size is taken to follow: 0 for the prediction, or an input from 1
    places: Array  # the middle of each bin along it
    sizes: Array  # the mean size of the misses in each
    ratios: Array  # sorted

    @classmethod
    def of(cls, x: Array, fitted: Array, residuals: Array, along: int) -> "Misses":
        place = _place(x, fitted, along)
        count = int(np.clip(len(place) // _ROWS_PER_BIN, 1, _MOST_BINS))
        bins = np.searchsorted(np.quantile(place, np.arange(1, count) / count), place)
        means = pd.DataFrame({"place": place, "size": np.abs(residuals)}).groupby(bins).mean()
        least = max(0.05 * np.abs(residuals).mean(), 1e-200)
        places, sizes = means["place"].to_numpy(), np.maximum(means["size"].to_numpy(), least)
        ratios = residuals / np.interp(place, places, sizes)
        return cls(along, places, sizes, np.sort(ratios[:: 1 + len(ratios) // _MOST_RATIOS]))

    def allows(self, level: float) -> bool:
        return self._beyond(level) > 0

    def ends(self, x: Array, fitted: Array, level: float) -> Array:
        """The prediction and the two ends, as (3, rows)."""
        if not self.allows(LEVEL.check("level", level)):
            raise InputError(
                f"An interval of {level:.0%} needs {np.ceil(2 / (1 - level) - 1 - 1e-9):.0f} "
                f"held-out rows, and there are {len(self.ratios)}."
            )
        low, high = self.ratios[[self._beyond(level) - 1, -self._beyond(level)]]
        size = np.interp(_place(x, fitted, self.along), self.places, self.sizes)
        return np.array([fitted, fitted + low * size, fitted + high * size])

    def _beyond(self, level: float) -> int:
        """A new miss is as likely to fall in any of the gaps that the known ones leave."""
        return int((len(self.ratios) + 1) * (1 - level) / 2 + 1e-9)


def _place(x: Array, fitted: Array, along: int) -> Array:
    return x[:, along - 1] if along else fitted
