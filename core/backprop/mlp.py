"""A multilayer perceptron: its weights, and what its cells compute."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..activations import ACTIVATIONS
from ..arrays import Array, finite_array
from ..coding import Coding
from ..limits import SEED, InputError, Range, check_choice
from ..results import Result
from . import batches, cells, limits
from .passes import Network, flatten
from .preparation import Preparation, target_rows

OUTPUT_ACTIVATIONS = (*ACTIVATIONS, "softmax")
LOSSES = ("squared", "cross_entropy")


@dataclass(frozen=True, eq=False, repr=False)
class MLP(Result):
    """`weights[L − 1]` feeds layer L. Its shape is (n_L, n_(L−1) + 1), threshold weight last.

    The last layer uses `output_activation`, by default the same as the others. `steepness` is the
    k of every logistic cell. The names only label the cells.

    An array of inputs goes straight to the first layer, by position. With a `preparation`, a table
    is matched by name, and both it and the outputs are in the data's own units.
    """

    weights: Sequence[Array]
    activation: str = "logistic"
    output_activation: str = ""
    steepness: float = 1.0
    input_names: Sequence[str] = ()
    output_names: Sequence[str] = ()
    preparation: Preparation | None = field(default=None)

    def __post_init__(self) -> None:
        layers, output = _checked_layers(self.weights), self.output_activation or self.activation
        check_choice("activation", self.activation, ACTIVATIONS)
        check_choice("output_activation", output, OUTPUT_ACTIVATIONS)
        if output == "softmax" and len(layers[-1]) < 2:
            raise InputError("output_activation softmax needs at least two outputs.")
        vars(self).update(
            weights=layers,
            output_activation=output,
            steepness=limits.STEEPNESS.check("steepness", self.steepness),
            input_names=_checked_names("input_names", self.input_names, layers[0].shape[1] - 1),
            output_names=_checked_names("output_names", self.output_names, len(layers[-1])),
        )
        if self.preparation:
            self.preparation.check_fit(self.shape[0], self.shape[-1])

    @classmethod
    def random(
        cls,
        shape: Sequence[int],
        activation: str = "logistic",
        output_activation: str = "",
        steepness: float = 1.0,
        seed: int = 0,
    ) -> MLP:
        """A network with `shape` cells per layer, inputs first, and small uniform weights."""
        sizes = [limits.CELLS.check_int("Each entry of shape", size) for size in shape]
        if len(sizes) < 2 or sum(m * (n + 1) for n, m in pairwise(sizes)) > limits.MAX_WEIGHTS:
            raise InputError(
                f"shape must give at least two layers and at most {limits.MAX_WEIGHTS:,} weights."
            )
        rng = np.random.default_rng(SEED.check_int("seed", seed))
        # A variance of 1 / fan-in keeps the sums' size from layer to layer; ReLU halves it.
        spread = 6 if activation == "relu" else 3
        weights = [np.sqrt(spread / n) * rng.uniform(-1, 1, (m, n + 1)) for n, m in pairwise(sizes)]
        return cls(weights, activation, output_activation, steepness)

    @property
    def shape(self) -> tuple[int, ...]:
        """The cells in each layer, inputs first."""
        return (self.weights[0].shape[1] - 1, *map(len, self.weights))

    @property
    def activation_names(self) -> list[str]:
        """The activation of layers 1 to q."""
        return [self.activation] * (len(self.weights) - 1) + [self.output_activation]

    def resized(self, layer: int, cells: int, seed: int = 0) -> MLP:
        """This network with cells added to or taken from the end of `layer`, from 0 to q.

        The other weights are kept. A new one depends on its place and on `seed` alone.
        """
        shape, last = list(self.shape), len(self.weights)
        layer = Range(0, last, whole=True).check_int("layer", layer)
        shape[layer] = limits.CELLS.check_int("cells", cells)
        seed, weights = SEED.check_int("seed", seed), list(self.weights)
        for L in {layer, layer + 1} - {0, last + 1}:
            streams = (np.random.default_rng([seed, L, i]) for i in range(shape[L]))
            new = np.array([np.roll(rng.random(shape[L - 1] + 1), -1) - 0.5 for rng in streams])
            old = self.weights[L - 1][: shape[L]]
            links = min(shape[L - 1], self.shape[L - 1])
            new[: len(old), :links], new[: len(old), -1] = old[:, :links], old[:, -1]
            weights[L - 1] = new
        if 0 < layer < last:
            return replace(self, weights=weights)
        return MLP(weights, self.activation, self.output_activation, self.steepness)

    def packed(self, loss: str = "squared") -> Network:
        """A copy that the compiled passes can work on."""
        hidden, output = map(cells.NAMES.index, (self.activation, self.output_activation))
        shape = np.array(self.shape)
        return Network(
            flatten(self.weights), shape, hidden, output, self.steepness, loss == "squared"
        )

    def in_data_units(self) -> MLP:
        """The same function of tables, with its scaling folded into the weights."""
        if not (self.preparation and self.preparation.is_scaled):
            return self
        is_target_scaled = (self.preparation.target_centre, self.preparation.target_scale) != (0, 1)
        if is_target_scaled and self.output_activation != "linear":
            raise InputError("Only a linear output can be brought to the target's own units.")
        weights = self.preparation.fold(self.weights)
        return replace(self, weights=weights, preparation=self.preparation.unscaled())

    def named_after(self, inputs: object, targets: object) -> MLP:
        """If it knows no columns yet, this network with those of the table that it is to learn."""
        coding = None if self.preparation else Coding.of_numbers(inputs, targets)
        if coding is None or len(coding.input_names) != self.shape[0]:
            return self
        outputs = tuple(map(str, targets)) if isinstance(targets, pd.DataFrame) else ()
        return replace(
            self,
            input_names=coding.input_names,
            output_names=self.output_names or (outputs if len(outputs) == self.shape[-1] else ()),
            preparation=Preparation(coding),
        )

    def predict(self, inputs: ArrayLike) -> Array:
        """The outputs, a row per example; for one example given as a vector, a vector.

        A table's row that lacks an input gets NaN.
        """
        rows, prepared = _input_rows(self, "inputs", inputs)
        outputs = batches.outputs(self.packed(), rows)
        if prepared:
            outputs[np.isnan(rows).any(axis=1)] = np.nan
            outputs = prepared.decode(outputs)
        return outputs[0] if np.ndim(inputs) < 2 and len(rows) == 1 else outputs

    def states(self, inputs: ArrayLike) -> list[Array]:
        """The output y of every cell: for layers 0 to q, an array with a row per example."""
        rows = finite_array("inputs", _input_rows(self, "inputs", inputs)[0])
        return batches.Trace(self.packed(), rows).states

    def error(self, inputs: ArrayLike, targets: ArrayLike, loss: str = "squared") -> float:
        """The mean of E over the examples."""
        x, c = checked_examples(self, inputs, targets, loss)
        return batches.mean_error(self.packed(loss), x, c)

    def to_frame(self) -> pd.DataFrame:
        """A row per weight. `layer`, `cell` and `source` count from 1, the threshold last."""
        tables = []
        for layer, w in enumerate(self.weights, start=1):
            cell, source = np.indices(w.shape).reshape(2, -1) + 1
            place = {"layer": layer, "cell": cell, "source": source}
            tables.append(pd.DataFrame(place | {"weight": w.ravel()}))
        return pd.concat(tables, ignore_index=True)

    def _headline(self) -> str:
        shape = "–".join(map(str, self.shape))
        return f"{shape}, with {self.activation} cells and a {self.output_activation} output"


def checked_examples(
    mlp: MLP,
    inputs: ArrayLike,
    targets: ArrayLike,
    loss: str,
    names: tuple[str, str] = ("inputs", "targets"),
) -> tuple[Array, Array]:
    """Inputs and targets as arrays with a row per example, fit for this network and loss."""
    check_choice("loss", loss, LOSSES)
    x, prepared = _input_rows(mlp, names[0], inputs)
    if prepared:
        x, c = finite_array(names[0], x), _target_rows(mlp, prepared, names[1], targets)
    else:
        c = as_rows(names[1], targets, mlp.shape[-1])
    if len(x) != len(c):
        raise InputError(
            f"{names[0]} and {names[1]} must hold as many examples, not {len(x)} and {len(c)}."
        )
    if loss == "cross_entropy":
        if mlp.output_activation not in ("logistic", "softmax"):
            raise InputError("loss cross_entropy needs a logistic or softmax output_activation.")
        if c.min() < 0 or c.max() > 1:
            raise InputError(f"With loss cross_entropy, {names[1]} must lie between 0 and 1.")
        if mlp.output_activation == "softmax" and abs(c.sum(axis=1) - 1).max() > 1e-6:
            raise InputError(
                f"With softmax and cross_entropy, each row of {names[1]} must sum to 1."
            )
    return x, c


def _input_rows(mlp: MLP, name: str, inputs: ArrayLike) -> tuple[Array, Preparation | None]:
    """What the first layer takes, and the preparation that made it, if `inputs` is a table."""
    prepared = mlp.preparation
    if prepared is None or (table := prepared.coding.table_in(inputs)) is None:
        return as_rows(name, inputs, mlp.shape[0]), None
    if not len(table):
        raise InputError(f"{name} must have at least one row.")
    return prepared.encode(prepared.coding.encode(table)), prepared


def _target_rows(mlp: MLP, prepared: Preparation, name: str, targets: ArrayLike) -> Array:
    """The targets that go with a table, in the data's own units, as the last layer gives them."""
    target = prepared.coding.target
    if isinstance(targets, pd.Series) and targets.name == target.name:
        numbers = finite_array(name, target.numbers(targets))
        targets = target_rows(numbers, len(target.categories))
    elif isinstance(targets, pd.DataFrame) and set(targets) == set(mlp.output_names):
        targets = targets[list(mlp.output_names)]
    return prepared.standard_targets(as_rows(name, targets, mlp.shape[-1]))


def as_rows(name: str, values: ArrayLike, width: int) -> Array:
    """A vector is one example, or a column if examples are single numbers."""
    array = finite_array(name, values)
    rows = array.reshape(-1, 1) if width == 1 and array.ndim < 2 else np.atleast_2d(array)
    if rows.ndim != 2 or rows.shape[1] != width or not len(rows):
        raise InputError(
            f"{name} must have a row per example and {width} columns, not shape {array.shape}."
        )
    return rows


def _checked_layers(weights: Sequence[Array]) -> tuple[Array, ...]:
    layers = (
        tuple(finite_array("weights", w).copy() for w in weights) if np.iterable(weights) else ()
    )
    if not layers or any(w.ndim != 2 or w.shape[0] < 1 or w.shape[1] < 2 for w in layers):
        raise InputError(
            "weights must be a list of matrices, each with a row per cell and a column per input "
            "plus one for the threshold."
        )
    for number, (below, layer) in enumerate(pairwise(layers), start=2):
        if layer.shape[1] != len(below) + 1:
            raise InputError(
                f"weights of layer {number} must have {len(below) + 1} columns, one per cell of "
                f"layer {number - 1} and the threshold, not {layer.shape[1]}."
            )
    for layer in layers:
        layer.flags.writeable = False
    return layers


def _checked_names(name: str, names: Sequence[str], count: int) -> tuple[str, ...]:
    is_list = np.iterable(names) and not isinstance(names, str)
    if not is_list or len(names) not in (0, count) or not all(isinstance(n, str) for n in names):
        raise InputError(f"{name} must be empty or a list of {count} strings.")
    return tuple(names)
