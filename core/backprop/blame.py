"""Credit assignment: what one weight has to do with the error on one example."""

from __future__ import annotations

from dataclasses import dataclass
from math import prod

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Array, finite_array
from ..limits import InputError, Range
from ..results import Result
from .batches import mean_error
from .passes import flatten, layers_of
from .step import Step


@dataclass(frozen=True)
class Route:
    """One way from a weight to the error, through one cell of its layer and of each later one.

    `factors` are the weight's input y; then φ′ and the onward weight for each hidden cell on the
    way; then the output cell's δ.
    """

    cells: tuple[int, ...]
    factors: tuple[float, ...]

    @property
    def product(self) -> float:
        return prod(self.factors)


@dataclass(frozen=True, eq=False, repr=False)
class Blame(Result):
    """The weight `step.mlp.weights[layer][cell, source]`, all three counted from 0."""

    step: Step
    layer: int
    cell: int
    source: int

    def __post_init__(self) -> None:
        weights = self.step.mlp.weights
        if self.step.target.ndim > 1:
            raise InputError("step must be taken on one example, not on a batch.")
        Range(0, len(weights) - 1, whole=True).check("layer", self.layer)
        Range(0, len(weights[self.layer]) - 1, whole=True).check("cell", self.cell)
        Range(0, weights[self.layer].shape[1] - 1, whole=True).check("source", self.source)

    @property
    def weight(self) -> float:
        return float(self.step.mlp.weights[self.layer][self.cell, self.source])

    @property
    def updated(self) -> float:
        return float(self.step.updated.weights[self.layer][self.cell, self.source])

    @property
    def gradient(self) -> float:
        return float(self.step.gradients[self.layer][self.cell, self.source])

    @property
    def share(self) -> float:
        """Its part of the squared gradient: of the fall in E that a small step brings."""
        gradient = flatten(self.step.gradients)
        largest = float(abs(gradient).max())
        return largest and (self.gradient / largest) ** 2 / float(((gradient / largest) ** 2).sum())

    def errors_at(self, values: ArrayLike) -> Array:
        """E with this weight at each of `values` and the others held, by forward passes alone."""
        step, errors = self.step, []
        net = step.mlp.packed(step.loss)
        layer = layers_of(net.weights, step.mlp.weights)[self.layer]
        for value in finite_array("values", values).ravel():
            layer[self.cell, self.source] = value
            errors.append(mean_error(net, step.states[0][None], step.target[None]))
        return np.array(errors)

    def routes(self, most: int = 4) -> list[Route]:
        """The `most` strongest routes. The products of all routes add up to the gradient."""
        step = self.step
        signal = float(np.append(step.states[self.layer], 1)[self.source])
        routes = [Route((self.cell,), (signal,))]
        for layer in range(self.layer + 1, len(step.sums)):
            ends = [route.cells[-1] for route in routes]
            slopes, onward = step.slopes[layer - 1][ends], step.mlp.weights[layer][:, ends]
            strengths = abs(onward * slopes * [route.product for route in routes])
            # A strong route is among the strongest into each cell on its way.
            routes = [
                Route((*routes[r].cells, cell), (*routes[r].factors, slopes[r], onward[cell, r]))
                for cell, ranking in enumerate(np.argsort(-strengths, kind="stable"))
                for r in ranking[:most]
            ]
        routes = [Route(r.cells, (*r.factors, step.deltas[-1][r.cells[-1]])) for r in routes]
        return sorted(routes, key=lambda route: -abs(route.product))[:most]

    def to_frame(self) -> pd.DataFrame:
        """One row: the `weight`, its `gradient`, `updated` value and `share`."""
        names = ("weight", "gradient", "updated", "share")
        return pd.DataFrame([{name: getattr(self, name) for name in names}])

    def _headline(self) -> str:
        return f"weights[{self.layer}][{self.cell}, {self.source}]"
