"""The settings of /backprop, and its presets."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields as fields_of
from typing import Any

import numpy as np

from core import saving
from core.arrays import Array
from core.backprop import MLP, limits
from core.limits import InputError, Range
from core.plots.diagram import Place
from core.plots.stepper.moves import moves_of
from ui.kit.fields import Choice, Number, Text, Toggle
from ui.kit.settings import Settings, Values
from ui.labs.backprop import fields
from ui.labs.backprop.tasks import Layers, Rows, Walk

MOST_STEPS = 160
# What would tell of a visitor's own table, and so stays out of the link.
PRIVATE = ("x", "target", "weights", "shape", "output_activation", "loss", "preparation")

_OF_A_PRESET = ("shape", "weights", "x", "target")  # changing one of these drops its name
_FIRST_STEPS = 12
_LONGEST_WEIGHTS = 80_000  # characters: the largest network, in full precision
_NUMBER = Number("", 0, limits.PAGE_NUMBER)


def to_rows(array: Array) -> Rows:
    return tuple(map(tuple, array.tolist()))


def to_layers(weights: Sequence[Array]) -> Layers:
    return tuple(map(to_rows, weights))


def random_layers(shape: Sequence[int], seed: int = 0) -> Layers:
    return to_layers([layer.round(2) for layer in MLP.random(shape, seed=seed).weights])


def _shape_of(layers: Layers) -> tuple[int, ...]:
    return (len(layers[0][0]) - 1, *map(len, layers))


def _read_rows(text: str) -> Rows:
    # A comma between digits is a decimal comma.
    lines = [re.sub(r",(?!\d)", " ", line).split() for line in text.split(";")]
    rows = tuple(tuple(map(_NUMBER.parse_entry, words)) for words in lines if words)
    if len({len(row) for row in rows}) != 1:
        raise InputError("give as many numbers on each side of a “;”, with spaces between them")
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
    if not layers or len(layers[0][0]) < 2:
        raise InputError("each cell needs a weight for each input, and then its threshold")
    shape = fields.check_shape(_shape_of(layers))
    for number, (layer, below) in enumerate(zip(layers, shape, strict=False), start=1):
        if len(layer[0]) != below + 1:
            raise InputError(
                f"each cell on line {number} needs {below + 1} numbers, one for each cell on line "
                f"{number - 1} and then its threshold"
            )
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


class _StepperSettings(Settings):
    def read_link(self, query: Mapping[str, str]) -> tuple[Values, list[str]]:
        values, notices = super().read_link(query)
        preset = PRESETS.get(values["preset"], values)
        if any(values[name] != preset[name] for name in _OF_A_PRESET):
            values["preset"] = "own"
        return values, notices

    def changes_for(self, name: str, text: str) -> Values:
        """As well as whole boxes, it reads single entries such as "2,1,3=0.5" from the diagram."""
        entry, is_entry, number = text.rpartition("=")
        value: Any
        if is_entry and name in ("weights", "x", "target"):
            value = self._with_entry(name, fields.read_counts(entry), _NUMBER.parse(number))
        else:
            value = self.fields[name].parse(text)
        if name == "weight" and value != self._nearest(value, self.at_rest["weights"]):
            raise InputError("must name a weight that this network has")
        if name in _OF_A_PRESET and value != self.at_rest[name]:
            return self.edited(**{name: value})
        return {name: value}

    def edited(self, **changes: Any) -> Values:
        """`changes` to the network or its examples, which are then no longer a preset's."""
        now = self.at_rest
        after = self._with_presets(now, changes)
        changes["preset"] = "own"
        if after["shape"] != now["shape"]:
            selected = self._nearest(now["weight"], after["weights"])
            changes |= {"move": 0, "train_thresholds": True, "weight": selected}
        if any(after["shape"][end] != now["shape"][end] for end in (0, -1)):
            changes["preparation"] = None
        return changes

    @property
    def selected(self) -> Place:
        layer, cell, source = self._nearest(self["weight"], self["weights"])
        return layer - 1, cell - 1, source - 1

    @staticmethod
    def _nearest(weight: tuple[int, ...], layers: Layers) -> tuple[int, ...]:
        layer = min(weight[0], len(layers))
        return layer, *map(min, weight[1:], np.shape(layers[layer - 1]))

    def _with_entry(self, name: str, entry: tuple[int, ...], number: float) -> Layers | Rows:
        walk = walk_of(self.at_rest)
        given = {"weights": walk.mlp.weights, "x": walk.examples[:1], "target": walk.examples[1:]}
        arrays = [array.copy() for array in given[name]]
        try:
            layer, row, column = entry if name == "weights" else (1, *entry)
            arrays[layer - 1][row - 1, column - 1] = number
        except (IndexError, ValueError):
            raise InputError("has no such entry") from None
        return to_layers(arrays) if name == "weights" else to_rows(arrays[0])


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
        "preparation": None,
        "move": 0,
        "steps": _FIRST_STEPS,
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

SETTINGS = _StepperSettings(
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
        "Weights w",
        _XOR["weights"],
        _read_weights,
        lambda layers: "\n".join(map(_write_rows, layers)),
        lines=4,
        longest=_LONGEST_WEIGHTS,
        help="A line for each layer, and “;” between its cells. A cell's threshold comes last.",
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
    steps=Number("Steps prepared", _FIRST_STEPS, Range(1, MOST_STEPS, whole=True)),
    move=Number("Move", 0, Range(0, 100_000, whole=True)),
    digits=Number("Digits shown", 6, Range(3, 12, whole=True)),
    preparation=Text(
        "The network's columns and units",
        None,
        lambda text: saving.preparation_from_json(text) if text else None,
        lambda preparation: saving.preparation_to_json(preparation) if preparation else "",
    ),
)


def walk_of(values: Values) -> Walk:
    """The walk that the settings describe, long enough to reach their move."""
    given = {field.name: values[field.name] for field in fields_of(Walk) if field.name in values}
    output = values["output_activation"].replace("same", values["activation"])
    reached = values["move"] // len(moves_of(_shape_of(values["weights"]))) + 1
    steps = min(max(values["steps"], reached), MOST_STEPS)
    given.update(output_activation=output, steps=steps)
    walk = Walk(**given)
    # `core` refuses these too, but by their Python names, and the controls to mend are folded.
    mend = "under “More settings”."
    if output == "softmax" and len(walk.weights[-1]) < 2:
        raise InputError(f"Softmax needs two outputs or more. Change “Shape” or “Output” {mend}")
    if walk.loss == "cross_entropy":
        if output not in ("logistic", "softmax"):
            raise InputError(
                f"Cross-entropy needs a sigmoid or softmax. Change “Output” or “Error E” {mend}"
            )
        c = walk.examples[1]
        if c.min() < 0 or c.max() > 1 or (output == "softmax" and abs(c.sum(1) - 1).max() > 1e-6):
            total = ", which add up to 1 in each example" * (output == "softmax")
            raise InputError(
                f"Cross-entropy needs targets from 0 to 1{total}. "
                f"Change “Targets c” or “Error E” {mend}"
            )
    return walk


def values_for(mlp: MLP) -> Values:
    """The settings that show `mlp`."""
    is_same = mlp.output_activation == mlp.activation
    return {
        "preset": "own",
        "shape": mlp.shape,
        "weights": to_layers(mlp.weights),
        "weight": (1, 1, 1),
        "preparation": mlp.preparation,
        "activation": mlp.activation,
        "output_activation": "same" if is_same else mlp.output_activation,
        "steepness": mlp.steepness,
    }
