"""The regression model: a perceptron with one hidden layer and a linear output."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..activations import ACTIVATIONS
from ..arrays import Array, finite_array
from ..coding import Coding
from ..limits import InputError, check_choice
from ..results import Result
from . import limits
from .checks import input_matrix


def parameter_count(k: int, d: int) -> int:
    """D(k) = k (d + 2) + 1, without σ."""
    return k * (d + 2) + 1


@dataclass(frozen=True, eq=False, repr=False)
class Regressor(Result):
    """F(x) = β + Σ_i a_i φ(b_i + w_i·x), with `w` of shape (k, d), or (k,) for one input.

    The constant has k = 0: `Regressor(beta, a=[], b=[], w=np.empty((0, d)))`. With a `coding`,
    it takes a table's raw columns by name and predicts in the target's own terms. An array always
    holds the d numeric inputs by position.
    """

    beta: float
    a: Array
    b: Array
    w: Array
    activation: str = "tanh"
    coding: Coding | None = field(default=None)

    if TYPE_CHECKING:  # lists are accepted, and stored as arrays

        def __init__(
            self,
            beta: float,
            a: ArrayLike,
            b: ArrayLike,
            w: ArrayLike,
            activation: str = "tanh",
            coding: Coding | None = None,
        ) -> None: ...

    def __post_init__(self) -> None:
        check_choice("activation", self.activation, (*limits.ACTIVATIONS, "linear"))
        object.__setattr__(self, "beta", limits.VALUE.check("beta", self.beta))
        a, b, w = (
            np.array(finite_array(name, getattr(self, name), limits.VALUE), ndmin=1)
            for name in "abw"
        )
        if w.ndim == 1:
            w = w[:, None]
        if w.ndim != 2 or not a.shape == b.shape == w.shape[:1]:
            raise InputError(
                "a, b and w must have shapes (k,), (k,) and (k, d), "
                f"not {a.shape}, {b.shape} and {w.shape}."
            )
        limits.UNITS.check("The number of units in a, b and w", len(a))
        limits.INPUTS.check("The number of columns of w", w.shape[1])
        if self.coding and (count := len(self.coding.input_names)) != w.shape[1]:
            raise InputError(f"coding gives {count} inputs, and w has {w.shape[1]} columns.")
        for name, array in zip("abw", (a, b, w), strict=True):
            array += 0.0  # turns −0.0 into 0.0
            array.setflags(write=False)
            object.__setattr__(self, name, array)

    def _key(self) -> tuple[object, ...]:
        arrays = (self.a.tobytes(), self.b.tobytes(), self.w.tobytes())
        return (self.activation, self.d, self.coding, self.beta, *arrays)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Regressor) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    @property
    def k(self) -> int:
        return len(self.a)

    @property
    def d(self) -> int:
        return int(self.w.shape[1])

    @property
    def n_parameters(self) -> int:
        return parameter_count(self.k, self.d)

    def inputs(self, x: ArrayLike) -> Array:
        """`x` as the (n, d) numbers that the weights multiply; NaN where a table lacks one."""
        if self.coding and (table := self.coding.table_in(x)) is not None:
            return self.coding.encode(table)
        x = input_matrix(x)
        if x.shape[1] != self.d:
            raise InputError(f"x must have shape (n, {self.d}), not {x.shape}.")
        return x

    def unit_outputs(self, x: ArrayLike) -> Array:
        """Each unit's term a_i φ(b_i + w_i·x), as (n, k)."""
        return self._unit_outputs(self.inputs(x))

    def _unit_outputs(self, x: Array) -> Array:
        # Not a BLAS product, whose last bit for one row depends on how many rows there are.
        sums = np.full((len(x), self.k), self.b)
        for column, weights in zip(x.T, self.w.T, strict=True):
            sums += column[:, None] * weights
        return self.a * ACTIVATIONS[self.activation].function(sums)

    def predict(self, x: ArrayLike) -> Array:
        """F at each row of `x`, as (n,). A table's row that lacks an input gets NaN."""
        x = self.inputs(x)
        outputs = self.beta + self._unit_outputs(x).sum(axis=1)
        outputs = np.where(np.isnan(x).any(axis=1), np.nan, outputs)
        return self.coding.target.decode(outputs) if self.coding else outputs

    def canonical(self) -> Regressor:
        """The same function, with each w_i's first non-zero entry positive and the units sorted.

        They are sorted by −b_i/‖w_i‖: with one input, from left to right.
        """
        beta, a, b, w = canonical_form(self.beta, self.a, self.b, self.w, self.activation)
        return replace(self, beta=beta, a=a, b=b, w=w)

    def to_frame(self) -> pd.DataFrame:
        """A row per unit: `a`, `b`, and a weight `w_…` for each input."""
        names = self.coding.input_names if self.coding else range(1, self.d + 1)
        weights = {f"w_{name}": column for name, column in zip(names, self.w.T, strict=True)}
        units = pd.RangeIndex(1, self.k + 1, name="unit")
        return pd.DataFrame({"a": self.a, "b": self.b} | weights, units)

    def _headline(self) -> str:
        return f"k = {self.k}, d = {self.d}, {self.activation}, β = {self.beta:.5g}"


def canonical_form(
    beta: float, a: Array, b: Array, w: Array, activation: str
) -> tuple[float, Array, Array, Array]:
    """β, a, b and w as `Regressor.canonical` gives them."""
    leading = w[np.arange(len(w)), (w != 0).argmax(axis=1)]
    sign = np.where(leading < 0, -1.0, 1.0)
    if activation == "logistic":  # φ(−s) = 1 − φ(s), so turning a unit over also moves β
        beta = beta + a[sign < 0].sum()
    a, b, w = sign * a, sign * b, sign[:, None] * w
    norms = np.sqrt(np.vecdot(w, w))
    order = np.lexsort((a, *w.T, -b / np.where(norms > 0, norms, 1)))
    return beta, a[order], b[order], w[order]
