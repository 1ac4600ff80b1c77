"""All that is concluded about a table."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..arrays import Array
from ..coding import Column
from ..selection import Regressor, Selection
from .effects import mean_predictions
from .remarks import Remark, counted, number
from .sample import Sample

_EFFECT_POINTS = 100


@dataclass(frozen=True, eq=False)
class Analysis:
    """The model that unseen rows support, beside BIC's own choice.

    `errors` has a row for the mean, the line and each network: its `units`, BIC's `score`, its
    `rmse` on held-out rows, and its `excess` over the supported model's, with standard errors.
    """

    best: str  # "mean", "line" or "network"
    units: int
    model: Regressor = field(repr=False)  # takes raw columns by name, and can be saved
    selection: Selection = field(repr=False)
    errors: pd.DataFrame = field(repr=False)
    remarks: list[Remark] = field(repr=False)
    sample: Sample = field(repr=False)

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
        errors = f"Its error on them is {number(rmse[self.name])}, against {' and '.join(others)}."
        if k_hat == self.units:
            return f"{errors} BIC agrees: k̂ = {k_hat}{self._close_call()}."
        if self.best == "line" and self.errors["score"].idxmax() == "line":
            return f"{errors} Among networks BIC chooses k̂ = {k_hat}, but scores the line higher."
        if np.isnan(own := rmse[counted(k_hat, "unit")]):
            return f"{errors} BIC chooses k̂ = {k_hat}, which there are too few rows to test."
        verdict = "no clear gain" if own < rmse[self.name] else "which is worse"
        return f"{errors} BIC chooses k̂ = {k_hat}, with an error of {number(own)}: {verdict}."

    def _close_call(self) -> str:
        scores = self.selection.table["score"].sort_values(ascending=False, kind="stable")
        if len(scores) < 2 or scores.iloc[0] - scores.iloc[1] >= 3:
            return ""
        return f", narrowly ahead of k = {scores.index[1]}"

    def __str__(self) -> str:
        return "\n".join([self.headline, self.evidence, *map(str, self.remarks)])

    def fitted(self) -> Array:
        """The predictions for the rows used, on the scale of `sample.y`."""
        return self._on_fitted_scale().predict(self.sample.x)

    def effects(self) -> dict[str, "pd.Series[float]"]:
        """For each input, the mean prediction when it is set to each of some coded values.

        This is the partial dependence, on the scale of `sample.y`. A category is its place in
        the column's `categories`.
        """
        x, owners, effects = self.sample.x, np.array(self.sample.owners), {}
        for column in self.sample.coding.inputs:
            positions = np.flatnonzero(owners == column.name).tolist()
            if column.categories:
                values = np.arange(len(column.categories), dtype=float)
                settings = np.eye(len(values))[:, 1:]
            else:
                values = np.unique(x[:, positions])
                if len(values) > 2:
                    values = np.linspace(values[0], values[-1], _EFFECT_POINTS)
                settings = values[:, None]
            means = mean_predictions(self._on_fitted_scale(), x, positions, settings)
            effects[column.name] = pd.Series(means, values)
        return effects

    def _on_fitted_scale(self) -> Regressor:
        coding = self.sample.coding
        target = Column(self.target, bounds=coding.target.bounds)
        return replace(self.model, coding=replace(coding, target=target))
