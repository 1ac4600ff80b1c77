"""A data set made ready for a network: split, with its features, in standard units."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from ..arrays import Array
from ..limits import SEED, InputError, check_choice
from . import limits
from .datasets import Dataset
from .mlp import MLP

FEATURES = ("squares", "product", "sines")


class Problem:
    """`train` and `test` are pairs of inputs and targets, as `core.train` takes them.

    Inputs, and a regression's target, have mean 0 and variance 1 over the training rows. Two
    classes make one target, 0 or 1; more make one target each. Every class is split alike.
    """

    def __init__(
        self, data: Dataset, features: Sequence[str] = (), test_share: float = 0.5, seed: int = 0
    ) -> None:
        for feature in features:
            check_choice("Each of features", feature, FEATURES)
        self.data, self.features = data, tuple(features)
        self.input_names = feature_names(data.input_names, self.features)
        self.output_names = data.classes[1:] if len(data.classes) == 2 else data.classes
        self.output_names = self.output_names or (data.target_name,)
        self.is_test = _held_out(data, limits.TEST_SHARE.check("test_share", test_share), seed)

        inputs = self.with_features(data.x)
        self.centre, self.scale = _centre_and_scale(inputs[~self.is_test])
        inputs = (inputs - self.centre) / self.scale
        self.target_centre, self.target_scale = np.zeros(1), np.ones(1)
        if data.classes:
            targets = np.eye(len(data.classes))[data.y, -len(self.output_names) :]
        else:
            self.target_centre, self.target_scale = _centre_and_scale(data.y[~self.is_test, None])
            targets = (data.y[:, None] - self.target_centre) / self.target_scale
        self.train = inputs[~self.is_test], targets[~self.is_test]
        self.test = inputs[self.is_test], targets[self.is_test]

    @property
    def output_activation(self) -> str:
        return {0: "linear", 2: "logistic"}.get(len(self.data.classes), "softmax")

    def with_features(self, x: Array) -> Array:
        """Rows like those of `data.x`, followed by their features, in the data's own units."""
        columns = [x]
        if "squares" in self.features:
            columns.append(x * x)
        if "product" in self.features:
            columns += [a * b for a, b in combinations(x.T, 2)]
        if "sines" in self.features:
            columns.append(np.sin(x))
        return np.column_stack(columns)

    def encode(self, x: Array) -> Array:
        """Rows like those of `data.x`, as the network takes them."""
        return np.asarray((self.with_features(x) - self.centre) / self.scale)

    def network(
        self, hidden: Sequence[int], activation: str = "tanh", steepness: float = 1.0, seed: int = 0
    ) -> MLP:
        """A random network for this problem, with `hidden` cells in each hidden layer."""
        shape = (len(self.input_names), *hidden, len(self.output_names))
        return MLP.random(shape, activation, self.output_activation, steepness, seed)

    def score(self, mlp: MLP, inputs: Array, targets: Array) -> float | None:
        """Accuracy for classes, else R²; None without rows, or for a constant target."""
        if not len(inputs):
            return None
        outputs = mlp.predict(inputs)
        if self.data.classes:
            return float(np.mean(likeliest_class(outputs) == likeliest_class(targets)))
        if not np.ptp(targets):
            return None
        return float(1 - np.square(outputs - targets).mean() / targets.var())

    def to_data_units(self, mlp: MLP) -> MLP:
        """The same function with the scaling folded into its weights: it takes raw rows."""
        layers = [layer.copy() for layer in mlp.weights]
        layers[0][:, :-1] /= self.scale
        layers[0][:, -1] -= layers[0][:, :-1] @ self.centre
        layers[-1] *= self.target_scale
        layers[-1][:, -1] += self.target_centre
        return replace(
            mlp, weights=layers, input_names=self.input_names, output_names=self.output_names
        )

    def from_data_units(self, mlp: MLP) -> MLP:
        """The inverse of `to_data_units`, for a network whose inputs and outputs fit."""
        for part, count, given, needed in (
            ("inputs", mlp.shape[0], mlp.input_names, self.input_names),
            ("outputs", mlp.shape[-1], mlp.output_names, self.output_names),
        ):
            if count != len(needed) or (given and given != needed):
                raise InputError(
                    f"The network's {part} ({', '.join(given) or count}) are not those of this "
                    f"data set ({', '.join(needed)})."
                )
        if mlp.output_activation != self.output_activation:
            raise InputError(
                f"The network's output is {mlp.output_activation}, and this data set needs "
                f"{self.output_activation}."
            )
        layers = [layer.copy() for layer in mlp.weights]
        layers[-1][:, -1] -= self.target_centre
        layers[-1] /= self.target_scale
        layers[0][:, -1] += layers[0][:, :-1] @ self.centre
        layers[0][:, :-1] *= self.scale
        return replace(mlp, weights=layers)

    def table(self, raw_mlp: MLP) -> pd.DataFrame:
        """Every example, with its set and the prediction of a network in the data's own units."""
        data = self.data
        inputs = self.with_features(data.x)
        outputs = raw_mlp.predict(inputs)
        observed, predicted = data.y, outputs[:, 0]
        if data.classes:
            observed, predicted = np.array(data.classes)[[data.y, likeliest_class(outputs)]]
        columns = [*inputs.T, observed, predicted, np.where(self.is_test, "test", "train")]
        names = [*self.input_names, data.target_name, "prediction", "set"]
        return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis="columns")


def feature_names(names: Sequence[str], features: Sequence[str]) -> tuple[str, ...]:
    """The names of the columns that `Problem.with_features` gives."""
    extra = {
        "squares": (f"{name}²" for name in names),
        "product": (f"{a}·{b}" for a, b in combinations(names, 2)),
        "sines": (f"sin {name}" for name in names),
    }
    return (
        *names,
        *(name for feature in FEATURES if feature in features for name in extra[feature]),
    )


def likeliest_class(outputs: Array) -> Array:
    return (outputs[:, 0] > 0.5).astype(int) if outputs.shape[1] == 1 else outputs.argmax(axis=1)


def _held_out(data: Dataset, share: float, seed: int) -> Array:
    order = np.random.default_rng([SEED.check_int("seed", seed), 0, 2]).permutation(len(data.y))
    groups = [order[data.y[order] == index] for index in range(len(data.classes))] or [order]
    is_test = np.zeros(len(order), dtype=bool)
    for rows in groups:
        is_test[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
    return is_test


def _centre_and_scale(columns: Array) -> tuple[Array, Array]:
    # Measured from the first row and in units of the range, so that nothing overflows and a
    # constant column has no spread at all.
    span = np.ptp(columns, axis=0)
    if not np.isfinite(span).all():
        raise InputError("The data's values, with their features, must be smaller: they overflow.")
    unit = np.where(span > 0, span, 1)
    shares = (columns - columns[0]) / unit
    return columns[0] + unit * shares.mean(axis=0), np.where(span > 0, unit * shares.std(axis=0), 1)
