"""All that is concluded about a table."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Array
from ..results import Result
from ..selection import Regressor, Selection
from ..selection.resampling import Bootstrap, bootstrap_in_steps, interval_frame
from ..steps import finish
from .effects import on_fitted_scale
from .intervals import Misses
from .remarks import Remark
from .sample import Sample
from .words import counted, number


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Result):
    """The model that unseen rows support, beside BIC's own choice.

    `errors` has a row for the mean, the line and each network: its `units`, BIC's `score`, its
    `rmse` on held-out rows, and its `excess` over the supported model's, with standard errors.
    """

    best: str  # "mean", "line" or "network"
    units: int
    model: Regressor  # takes raw columns by name, and can be saved
    selection: Selection
    errors: pd.DataFrame
    remarks: list[Remark]
    effects: dict[str, pd.Series[float]]  # see `input_effects`
    sample: Sample
    misses: Misses
    batch: Array  # of each row of `sample`: see `Folds`

    @property
    def target(self) -> str:
        return self.sample.roles.target

    @property
    def inputs(self) -> list[str]:
        return self.sample.roles.inputs

    @property
    def left_out(self) -> dict[str, str]:
        """The columns that the default inputs passed over, each with its reason."""
        return self.sample.roles.left_out

    @property
    def name(self) -> str:
        """The supported model's label in `errors`."""
        return counted(self.units, "unit") if self.units else self.best

    def predict(self, table: pd.DataFrame) -> Array:
        """The target for each row of a raw table, and NaN where an input is missing."""
        return self.model.predict(table)

    def interval(self, table: pd.DataFrame, level: float = 0.9) -> pd.DataFrame:
        """Each row's `prediction`, and `low` and `high`, which hold its target with that chance."""
        x = self.model.inputs(table)
        complete, ends = ~np.isnan(x).any(axis=1), np.full((3, len(x)), np.nan)
        ends[:, complete] = self.fitted_interval(x[complete], level)
        return interval_frame(self.model, ends, table)

    def fitted_interval(self, x: Array, level: float) -> Array:
        """The same as (3, rows), for coded inputs and on the scale of `sample.y`."""
        return self.misses.ends(x, on_fitted_scale(self.model, self.sample).predict(x), level)

    def bootstrap(self, *, replicates: int = 200, seed: int = 0) -> Bootstrap:
        """The law of BIC's k̂. Copies and close neighbours are resampled together."""
        return finish(self.bootstrap_in_steps(replicates, seed))

    def bootstrap_in_steps(
        self, replicates: int, seed: int
    ) -> Generator[int | None, None, Bootstrap]:
        x, y = self.sample.x, self.sample.y
        return bootstrap_in_steps(self.selection, x, y, replicates, seed, self.batch)

    @property
    def headline(self) -> str:
        if self.best == "mean":
            return "Unseen rows support no structure: nothing clearly beats the mean."
        if self.best == "line":
            return "Unseen rows support a straight line, with no hidden unit."
        return f"Unseen rows support {counted(self.units, 'hidden unit')}."

    @property
    def evidence(self) -> str:
        """The errors behind the headline, and whether BIC agrees."""
        rmse, k_hat = self.errors["rmse"], self.selection.k_hat
        rivals = {"line": "a straight line", "mean": "the mean"}
        others = [f"{number(rmse[n])} for {words}" for n, words in rivals.items() if n != self.best]
        errors = f"The error on them is {number(rmse[self.name])}, against {' and '.join(others)}."
        if self.best == "line" and not k_hat:
            return f"{errors} BIC finds no hidden unit either: k̂ = 0."
        if k_hat == self.units:
            return f"{errors} BIC agrees: k̂ = {k_hat}{self._close_call()}."
        if self.best == "line" and self.errors["score"].idxmax() == "line":
            return f"{errors} Among networks BIC chooses k̂ = {k_hat}, but scores the line higher."
        if np.isnan(own := rmse[counted(k_hat, "unit")]):
            return f"{errors} BIC chooses k̂ = {k_hat}, which there are too few rows to test."
        verdict = "is not clearly better" if own < rmse[self.name] else "does worse"
        if own < rmse[self.name] and any(remark.kind == "drift" for remark in self.remarks):
            verdict = "may only follow the drift"
        return f"{errors} BIC chooses k̂ = {k_hat}, which {verdict}: {number(own)}."

    def _close_call(self) -> str:
        scores = self.selection.table["score"].sort_values(ascending=False, kind="stable")
        if len(scores) < 2 or scores.iloc[0] - scores.iloc[1] >= 3:
            return ""
        return f", narrowly ahead of k = {scores.index[1]}"

    def __str__(self) -> str:
        lines = [self.headline, self.evidence]
        for remark in self.remarks:
            lines.append(f"- {remark}")
            if remedy := remark.remedy:
                keywords = ", ".join(f"{name}={value!r}" for name, value in remedy.options.items())
                lines.append(f"  {remedy.label}: {keywords}")
        return "\n".join(lines)

    def fitted(self) -> Array:
        """The predictions for the rows of `sample`, on the scale of its `y`."""
        return on_fitted_scale(self.model, self.sample).predict(self.sample.x)

    def thinned(self, rows: int) -> Analysis:
        """The same with about that many rows in `sample`: random ones, and the farthest out."""
        columns = np.c_[self.sample.x, self.sample.y, self.sample.y - self.fitted()]
        some = np.random.default_rng(0).permutation(len(columns))[:rows]
        kept = np.unique(np.r_[some, columns.argmin(axis=0), columns.argmax(axis=0)])
        sample = replace(self.sample, examples=self.sample.examples.iloc[kept])
        return replace(self, sample=sample, batch=self.batch[kept])

    def to_frame(self) -> pd.DataFrame:
        """A copy of `errors`."""
        return self.errors.copy()

    def _headline(self) -> str:
        return " ".join([self.headline, *(remark.text for remark in self.remarks)])
