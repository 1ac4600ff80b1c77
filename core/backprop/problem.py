"""A data set made ready for a network: split, with its features, in standard units."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import astuple, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Array, centre_and_scale
from ..limits import SEED, InputError
from ..results import Result
from . import limits
from .datasets import Dataset, make_dataset
from .mlp import MLP, as_rows, checked_examples
from .preparation import Preparation, target_rows, with_features


class Problem(Result):
    """`train` and `test` are pairs of inputs and targets, as `core.train` takes them.

    Inputs, and a regression's target, have mean 0 and variance 1 over the training rows. Two
    classes make one target, 0 or 1; more make one target each. Every class is split alike.
    `preparation` holds all this, and goes with the problem's networks wherever they are saved.
    """

    def __init__(
        self, data: Dataset, features: Sequence[str] = (), test_share: float = 0.5, seed: int = 0
    ) -> None:
        self.data, self.features = data, tuple(features)
        test_share, seed = (
            limits.TEST_SHARE.check("test_share", test_share),
            SEED.check_int("seed", seed),
        )
        self.is_test = _held_out(data, test_share, seed)

        targets = target_rows(data.y, len(data.classes))
        self.centre, self.scale = centre_and_scale(self.with_features(data.x[~self.is_test]))
        self.target_centre, self.target_scale = np.zeros(1), np.ones(1)
        if not data.classes:
            self.target_centre, self.target_scale = centre_and_scale(targets[~self.is_test])
        self.preparation = Preparation(
            data.coding,
            self.features,
            tuple(self.centre.tolist()),
            tuple(self.scale.tolist()),
            self.target_centre.item(),
            self.target_scale.item(),
            data.built_in,
            test_share,
            seed,
        )
        self.input_names = self.preparation.input_names
        self.output_names = data.classes[1:] if len(data.classes) == 2 else data.classes
        self.output_names = self.output_names or (data.target_name,)

        inputs, targets = self.encode(data.x), self.preparation.standard_targets(targets)
        self.train = inputs[~self.is_test], targets[~self.is_test]
        self.test = inputs[self.is_test], targets[self.is_test]

    @classmethod
    def of(cls, mlp: MLP, table: pd.DataFrame | None = None) -> Problem:
        """The problem that `mlp` was made for, or the same one on the named columns of `table`."""
        if (prepared := mlp.preparation) is None:
            raise InputError("The network does not say which data it was trained on.")
        if table is not None:
            data = Dataset.from_coding(table, prepared.coding)
        elif prepared.built_in is not None:
            data = make_dataset(*astuple(prepared.built_in))
        else:
            names = ", ".join(c.name for c in (*prepared.coding.inputs, prepared.coding.target))
            raise InputError(f"The network needs a table with the columns {names}.")
        return cls(data, prepared.features, prepared.test_share, prepared.seed)

    @property
    def output_activation(self) -> str:
        return {0: "linear", 2: "logistic"}.get(len(self.data.classes), "softmax")

    def with_features(self, x: Array) -> Array:
        """Rows like those of `data.x`, followed by their features, in the data's own units."""
        return with_features(x, self.features)

    def encode(self, x: ArrayLike) -> Array:
        """Rows like those of `data.x`, or a table's columns by name, as the network takes them."""
        coding = self.preparation.coding
        if (table := coding.table_in(x)) is not None:
            x = coding.encode(table)
        return self.preparation.encode(as_rows("x", x, len(self.data.input_names)))

    def network(
        self, hidden: Sequence[int], activation: str = "tanh", steepness: float = 1.0, seed: int = 0
    ) -> MLP:
        """A random network for this problem, with `hidden` cells in each hidden layer."""
        shape = (len(self.input_names), *hidden, len(self.output_names))
        return self._own(MLP.random(shape, activation, self.output_activation, steepness, seed))

    def _own(self, mlp: MLP) -> MLP:
        """`mlp`, whose weights are in this problem's standard units, knowing so."""
        return replace(
            mlp,
            input_names=self.input_names,
            output_names=self.output_names,
            preparation=self.preparation,
        )

    def score(self, mlp: MLP, inputs: Array, targets: Array) -> float | None:
        """Accuracy for classes, else R²; None without rows, or for a constant target."""
        if not len(inputs):
            return None
        inputs, targets = checked_examples(mlp, inputs, targets, "squared")
        return self.score_of(mlp.predict(inputs), targets)

    def score_of(self, outputs: Array, targets: Array) -> float | None:
        if self.data.classes:
            return float(np.mean(likeliest_class(outputs) == likeliest_class(targets)))
        if not np.ptp(targets):
            return None
        return float(1 - np.square(outputs - targets).mean() / targets.var())

    def to_data_units(self, mlp: MLP) -> MLP:
        """The same function with the scaling folded into its weights: it takes raw rows."""
        return self._own(mlp).in_data_units()

    def from_data_units(self, mlp: MLP) -> MLP:
        """The same function in this problem's standard units, if its inputs and outputs fit."""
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
        if mlp.preparation == self.preparation:
            return mlp
        if mlp.preparation:
            mlp.preparation.coding.check_alike(self.preparation.coding)
        return self._own(replace(mlp, weights=self.preparation.unfold(mlp.in_data_units().weights)))

    def table(self, raw_mlp: MLP) -> pd.DataFrame:
        """Every example, with its set and a network's prediction in the data's own units."""
        data = self.data
        inputs = self.with_features(data.x)
        outputs = raw_mlp.in_data_units().predict(inputs)
        observed, predicted = data.y, outputs[:, 0]
        if data.classes:
            observed, predicted = np.array(data.classes)[[data.y, likeliest_class(outputs)]]
        columns = [*inputs.T, observed, predicted, np.where(self.is_test, "test", "train")]
        names = [*self.input_names, data.target_name, "prediction", "set"]
        return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis="columns")

    def to_frame(self) -> pd.DataFrame:
        """The data set's rows, with `is_test`."""
        return self.data.to_frame().assign(is_test=self.is_test)

    def _headline(self) -> str:
        return f"{len(self.train[0]):,} examples to train on, and {len(self.test[0]):,} to test"


def likeliest_class(outputs: Array) -> Array:
    return (outputs[:, 0] > 0.5).astype(int) if outputs.shape[1] == 1 else outputs.argmax(axis=1)


def _held_out(data: Dataset, share: float, seed: int) -> Array:
    order = np.random.default_rng([seed, 0, 2]).permutation(len(data.y))
    groups = [order[data.y[order] == index] for index in range(len(data.classes))] or [order]
    is_test = np.zeros(len(order), dtype=bool)
    for rows in groups:
        is_test[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
    return is_test
