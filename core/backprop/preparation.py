"""What lies between a table and a network's cells: named columns, features and standard units."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..arrays import Array, finite_array
from ..coding import Coding
from ..limits import SEED, InputError, Range, check_choice
from . import limits
from .datasets import BuiltIn

FEATURES = ("squares", "product", "sines")


@dataclass(frozen=True)
class Preparation:
    """A table's columns are coded, gain `features`, and become (value − `centre`) / `scale`.

    An output is read back as `target_centre` + `target_scale` × output. The last three fields say
    which examples the network learnt from, so that `Problem.of` can bring them back.
    """

    coding: Coding
    features: tuple[str, ...] = ()
    centre: tuple[float, ...] = ()  # both empty if the weights take the data's own units
    scale: tuple[float, ...] = ()
    target_centre: float = 0.0
    target_scale: float = 1.0
    built_in: BuiltIn | None = None  # None for a user's table
    test_share: float = 0.0
    seed: int = 0

    def __post_init__(self) -> None:
        for feature in self.features:
            check_choice("Each of features", feature, FEATURES)
        limits.TEST_SHARE.check("test_share", self.test_share)
        SEED.check("seed", self.seed)
        finite_array("centre", (*self.centre, self.target_centre))
        finite_array("scale", (*self.scale, self.target_scale), Range(5e-324, 1e308))
        if len(self.centre) != len(self.scale):
            raise InputError("centre and scale must be of equal length.")

    @property
    def input_names(self) -> tuple[str, ...]:
        """A name per input cell."""
        return feature_names(self.coding.input_names, self.features)

    @property
    def is_scaled(self) -> bool:
        return self != self.unscaled()

    def unscaled(self) -> Preparation:
        return replace(self, centre=(), scale=(), target_centre=0.0, target_scale=1.0)

    def check_fit(self, inputs: int, outputs: int) -> None:
        """Refuse a network with other numbers of input and output cells."""
        d, classes = len(self.coding.input_names), len(self.coding.target.categories)
        extra = {"squares": d, "product": d * (d - 1) // 2, "sines": d}  # counted, not listed
        needed = d + sum(extra[feature] for feature in set(self.features))
        if inputs != needed or len(self.centre) not in (0, inputs):
            raise InputError(f"preparation does not give the network's {inputs} inputs.")
        if classes and outputs != (classes if classes > 2 else 1):
            raise InputError(f"preparation has {classes} classes, for {outputs} outputs.")

    def encode(self, x: Array) -> Array:
        """Rows of coded columns, as the first layer takes them."""
        x = with_features(x, self.features)
        return np.asarray((x - self.centre) / self.scale) if self.centre else x

    def standard_targets(self, targets: Array) -> Array:
        return (targets - self.target_centre) / self.target_scale

    def decode(self, outputs: Array) -> Array:
        """The last layer's outputs, in the target's own terms."""
        return self.coding.target.decode(self.target_centre + self.target_scale * outputs)

    def fold(self, weights: Sequence[Array]) -> list[Array]:
        """Weights that do in the data's units what `weights` do in standard ones."""
        layers = [layer.copy() for layer in weights]
        if self.centre:
            layers[0][:, :-1] /= self.scale
            layers[0][:, -1] -= layers[0][:, :-1] @ self.centre
        layers[-1] *= self.target_scale
        layers[-1][:, -1] += self.target_centre
        return layers

    def unfold(self, weights: Sequence[Array]) -> list[Array]:
        """The inverse of `fold`."""
        layers = [layer.copy() for layer in weights]
        layers[-1][:, -1] -= self.target_centre
        layers[-1] /= self.target_scale
        if self.centre:
            layers[0][:, -1] += layers[0][:, :-1] @ self.centre
            layers[0][:, :-1] *= self.scale
        return layers


def target_rows(y: Array, classes: int) -> Array:
    """A row per example: its number, 0 or 1 for two classes, or a 1 among 0s for more."""
    return np.eye(classes)[y.astype(int)] if classes > 2 else y[:, None].astype(float)


def with_features(x: Array, features: Sequence[str]) -> Array:
    """The columns of `x`, followed by their features."""
    columns = [x]
    if "squares" in features:
        columns.append(x * x)
    if "product" in features:
        columns += [a * b for a, b in combinations(x.T, 2)]
    if "sines" in features:
        columns.append(np.sin(x))
    return np.column_stack(columns)


def feature_names(names: Sequence[str], features: Sequence[str]) -> tuple[str, ...]:
    """The names of the columns that `with_features` gives."""
    extra = {
        "squares": (f"{name}²" for name in names),
        "product": (f"{a}·{b}" for a, b in combinations(names, 2)),
        "sines": (f"sin {name}" for name in names),
    }
    return (
        *names,
        *(name for feature in FEATURES if feature in features for name in extra[feature]),
    )
