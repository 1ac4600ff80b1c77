"""The settings of /backprop, and its presets."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from core.arrays import Array
from core.backprop import MLP, limits
from core.limits import InputError, Range
from ui.kit.fields import Choice, Number, Text, Toggle
from ui.kit.settings import Settings, Values
from ui.labs.backprop import fields

Rows = tuple[tuple[float, ...], ...]
Layers = tuple[Rows, ...]

MOST_STEPS = 160
_LONGEST_WEIGHTS = 80_000  # characters: the largest network, in full precision


def to_rows(array: Array) -> Rows:
    return tuple(map(tuple, array.tolist()))


def to_layers(weights: Sequence[Array]) -> Layers:
    return tuple(map(to_rows, weights))


def random_layers(shape: Sequence[int], seed: int = 0) -> Layers:
    return to_layers([layer.round(2) for layer in MLP.random(shape, seed=seed).weights])


def _shape_of(layers: Layers) -> tuple[int, ...]:
    return MLP(list(map(np.array, layers))).shape


def _read_number(word: str) -> float:
    try:
        return limits.PAGE_NUMBER.check("", float(word.replace("−", "-")))
    except ValueError:
        raise InputError(f"“{word[:20]}” is not {limits.PAGE_NUMBER}, written like 0.5") from None


def _read_rows(text: str) -> Rows:
    # A comma between digits is left in its word: it may be a decimal comma.
    lines = [re.sub(r",(?!\d)", " ", line).split() for line in text.split(";")]
    rows = tuple(tuple(map(_read_number, words)) for words in lines if words)
    if len({len(row) for row in rows}) != 1:
        raise InputError("it needs rows of equal length, with “;” between them")
    return rows


def _write_rows(rows: Rows) -> str:
    return "; ".join(" ".join(repr(float(n)).removesuffix(".0") for n in row) for row in rows)


def _read_examples(text: str) -> Rows:
    rows = _read_rows(text)
    if len(rows) > limits.PAGE_EXAMPLES:
        raise InputError(f"it holds more than {limits.PAGE_EXAMPLES} examples")
    return rows


def _read_weights(text: str) -> Layers:
    layers = tuple(_read_rows(line) for line in re.split(r"[\n|]", text) if line.strip())
    fields.check_shape(_shape_of(layers))
    return layers


def _read_place(text: str) -> tuple[int, ...]:
    counts = fields.read_counts(text)
    if len(counts) != 3 or 0 in counts:
        raise InputError("it needs the layer L, the cell i and the source j, counted from 1")
    return counts


class _Shape(Text):
    """Shape and weights each follow a change of the other."""

    def implies(self, value: tuple[int, ...]) -> Mapping[str, Any]:
        return {"weights": random_layers(value)}


class _Weights(Text):
    def implies(self, value: Layers) -> Mapping[str, Any]:
        return {"shape": _shape_of(value)}


def _preset(weights: str, x: str, target: str, rate: float, **more: Any) -> Values:
    layers = _read_weights(weights)
    return {
        "shape": _shape_of(layers),
        "weights": layers,
        "x": _read_rows(x),
        "target": _read_rows(target),
        "rate": rate,
        "activation": "logistic",
        "output_activation": "same",
        "loss": "squared",
        "steepness": 1.0,
        "train_thresholds": True,
        "weight": (1, 1, 1),
    } | more


PRESETS = {
    "xor": _preset(
        "4 3.5 -1.5; 3 3.5 -5 | 1 -1 0.5", "1 1; 0 1; 0 0; 1 0", "0; 1; 0; 1", 2, weight=(2, 1, 2)
    ),
    "mazur": _preset(
        "0.15 0.2 0.35; 0.25 0.3 0.35 | 0.4 0.45 0.6; 0.5 0.55 0.6",
        *("0.05 0.1", "0.01 0.99", 0.5),
        train_thresholds=False,
        weight=(2, 1, 1),
    ),
    "widrow_hoff": _preset("-0.5 0.5 0", "2 1; 1 -1; -1 2", "3; 0; 1", 0.1, activation="linear"),
    "vanishing": _preset("|".join(["1 -0.5"] * 7), "1; -1", "1; 0", 1),
}
_XOR = PRESETS["xor"]
_EXAMPLES_HELP = "Spaces between numbers, “;” between examples. They are presented in turn."

SETTINGS = Settings(
    "backprop",
    preset=Choice(
        "Preset",
        "xor",
        {
            "xor": "XOR",
            "mazur": "Mazur's example",
            "widrow_hoff": "One linear cell (Widrow–Hoff)",
            "vanishing": "Deep sigmoid chain",
            "own": "Your own network",
        },
        sets=PRESETS,
    ),
    shape=_Shape(
        "Shape",
        _XOR["shape"],
        lambda text: fields.check_shape(fields.read_counts(text)),
        lambda shape: "-".join(map(str, shape)),
        help="Cells in each layer, inputs first. A new shape draws new weights.",
    ),
    weights=_Weights(
        "Weights w: a line per layer, threshold last",
        _XOR["weights"],
        _read_weights,
        lambda layers: "\n".join(map(_write_rows, layers)),
        lines=4,
        longest=_LONGEST_WEIGHTS,
        help="The weights before the first step. “;” separates the cells of a layer.",
    ),
    x=Text("Inputs x", _XOR["x"], _read_examples, _write_rows, help=_EXAMPLES_HELP),
    target=Text("Targets c", _XOR["target"], _read_examples, _write_rows, help=_EXAMPLES_HELP),
    rate=fields.rate(_XOR["rate"]),
    activation=fields.activation("logistic"),
    output_activation=Choice(
        "Output", "same", {"same": "Same as φ"} | fields.ACTIVATIONS | {"softmax": "Softmax"}
    ),
    loss=Choice("Error E", "squared", fields.LOSSES),
    steepness=fields.STEEPNESS,
    train_thresholds=Toggle("Update the thresholds too", True),
    weight=Text(
        "Selected L, i, j",
        _XOR["weight"],
        _read_place,
        lambda place: ",".join(map(str, place)),
        help="The weight into cell i of layer L from cell j below; the last j is the threshold.",
    ),
    steps=Number("Steps prepared", 12, Range(1, MOST_STEPS, whole=True)),
    digits=Number("Digits shown", 6, Range(3, 12, whole=True)),
)


def values_for(mlp: MLP) -> Values:
    """The settings that show `mlp`."""
    is_same = mlp.output_activation == mlp.activation
    return {
        "preset": "own",
        "weights": to_layers(mlp.weights),
        "activation": mlp.activation,
        "output_activation": "same" if is_same else mlp.output_activation,
        "steepness": mlp.steepness,
    }
