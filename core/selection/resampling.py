"""How sure a selection is: the same selection, made again on samples like the one observed.

A replicate keeps x, and takes y* = F(x) ± r, where F is one of the fits, r a row's residual from it
and the sign is random (the wild bootstrap). So the noise keeps its size from row to row. F is drawn
by the selection's weights, or a close rival of k̂ would never be seen. Drawing whole rows instead
would repeat some, and BIC takes a repeated row for evidence of more units.
"""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Array
from ..limits import SEED, InputError, Range
from ..results import Result
from ..steps import finish
from .checks import regression_data
from .choice import Selection, select_in_steps
from .model import Regressor, parameter_count

REPLICATES = Range(1, 10_000, whole=True)
LEVEL = Range(0.5, 0.99)
_DRAWS = 2000  # of a prediction's error, from which its quantiles are read
_ROWS_AT_ONCE = 1000


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap(Result):
    """The fit that each replicate was drawn from, and the network that it chose."""

    selection: Selection
    sources: tuple[Regressor, ...]
    models: tuple[Regressor, ...]
    residuals: Array  # enlarged by what the fit absorbed

    def _headline(self) -> str:
        return f"the law of k̂ over {len(self.models):,} replicates"

    def to_frame(self) -> pd.DataFrame:
        """By k, its `share` of the replicates and its `weight`."""
        return self.law.to_frame().join(self.selection.weights)

    @property
    def law(self) -> pd.Series[float]:
        """The share of replicates that chose each k."""
        chosen = pd.Series([model.k for model in self.models], name="k")
        shares = chosen.value_counts(normalize=True).rename("share")
        return shares.reindex(pd.Index(list(self.selection.fits), name="k"), fill_value=0.0)

    def interval(self, x: ArrayLike, level: float = 0.9) -> pd.DataFrame:
        """The `prediction` at each row, and `low` and `high`, which hold a new y with that chance.

        It counts the noise, taken to be of one size, and the doubt on both the weights and k.
        """
        tail, model = (1 - LEVEL.check("level", level)) / 2, self.selection.model
        inputs = model.inputs(x)
        complete = np.flatnonzero(~np.isnan(inputs).any(axis=1))
        noise = np.quantile(self.residuals, (np.arange(_DRAWS) + 0.5) / _DRAWS)
        replicate = np.random.default_rng(0).permutation(_DRAWS) % len(self.models)
        ends = np.full((3, len(inputs)), np.nan)
        for rows in np.array_split(complete, 1 + len(complete) // _ROWS_AT_ONCE):
            fitted = replace(model, coding=None).predict(inputs[rows])
            # A replicate misses its source as the fit misses the truth.
            pairs = zip(self.sources, self.models, strict=True)
            misses = np.array([a.predict(inputs[rows]) - b.predict(inputs[rows]) for a, b in pairs])
            errors = np.quantile(misses[replicate] + noise[:, None], [tail, 1 - tail], axis=0)
            ends[:, rows] = fitted, *(fitted + errors)
        return interval_frame(model, ends, x)


def interval_frame(model: Regressor, ends: Array, x: object) -> pd.DataFrame:
    """The outputs `ends` (3, rows), in the terms of the model's target and under x's labels."""
    values = map(model.coding.target.decode, ends) if model.coding else ends
    index = x.index if isinstance(x, pd.DataFrame | pd.Series) else None
    return pd.DataFrame(dict(zip(("prediction", "low", "high"), values, strict=True)), index)


def bootstrap(
    selection: Selection, x: ArrayLike, y: ArrayLike, *, replicates: int = 200, seed: int = 0
) -> Bootstrap:
    """The law of k̂ and prediction intervals, for a `selection` that was made on `x` and `y`."""
    return finish(bootstrap_in_steps(selection, x, y, replicates, seed))


def bootstrap_in_steps(
    selection: Selection,
    x: ArrayLike,
    y: ArrayLike,
    replicates: int,
    seed: int,
    batch: Array | None = None,
) -> Generator[int | None, None, Bootstrap]:
    """Pauses often, and yields each replicate's k̂. Rows of one `batch` number share their sign."""
    if not isinstance(selection, Selection):
        raise InputError(f"selection must be a Selection, not {type(selection).__name__}.")
    replicates, seed = REPLICATES.check_int("replicates", replicates), SEED.check_int("seed", seed)
    x, y = regression_data(selection.model.inputs(x), y)
    fits, model, n = selection.with_coding(None).fits, selection.model, len(y)
    units, fitted = list(fits), {k: fit.predict(x) for k, fit in fits.items()}
    rss = selection.rss[units.index(model.k)]
    if not np.isclose(np.sum((y - fitted[model.k]) ** 2), rss, rtol=1e-4, atol=1e-8 * n * y.var()):
        raise InputError("x and y must be the rows that the selection was made on.")

    def residuals(k: int) -> Array:
        spare_rows = max(n - parameter_count(k, selection.d), 1)
        return np.asarray((y - fitted[k]) * np.sqrt(n / spare_rows))

    batch = np.arange(n) if batch is None else batch
    sources, models = [], []
    for rng in np.random.default_rng(seed).spawn(replicates):
        k = int(rng.choice(units, p=selection.weights.to_numpy()))
        signs = rng.choice([-1, 1], batch.max() + 1)[batch]
        again = yield from select_in_steps(
            x, fitted[k] + signs * residuals(k), units[0], units[-1], selection.sigma, seed,
            penalty=selection.penalty, activation=model.activation,
            bound=selection.bound, eta=selection.eta,
        )  # fmt: skip
        sources.append(fits[k])
        models.append(again.model)
        yield again.k_hat
    return Bootstrap(selection, tuple(sources), tuple(models), residuals(model.k))
