"""A walk through examples, one step each, cut into the moves that the page shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

import core
from core.arrays import Array
from core.backprop.training import RUNAWAY
from core.limits import InputError
from ui.backprop.diagram import MOST_SEPARATE_EDGES
from ui.backprop.stepper.settings import Rows
from ui.kit.settings import Values

PHASES = ("Input", "Forward", "Error", "Output δ", "Hidden δ", "Gradients", "Update")
INPUT, FORWARD, ERROR, OUTPUT_DELTA, HIDDEN_DELTA, GRADIENTS, UPDATE = range(len(PHASES))
STRIDES = ("cell", "layer", "example")

_FIRST_FRAMES = 160
_MOST_STEPS = 160
_BYTES_OF_FRAMES = 30_000_000


class Move(NamedTuple):
    """`layer` indexes `mlp.weights`. `level` is the longest of `STRIDES` that stops here."""

    phase: int
    layer: int = -1
    cell: int = -1
    level: int = 1


def moves_of(shape: tuple[int, ...]) -> list[Move]:
    def through(phase: int, layers: range) -> Iterator[Move]:
        for layer in layers:
            cells = shape[layer + 1]
            yield from (Move(phase, layer, i, int(i == cells - 1)) for i in range(cells))

    layers = range(len(shape) - 1)
    return [
        Move(INPUT, level=2),
        *through(FORWARD, layers),
        Move(ERROR),
        *through(OUTPUT_DELTA, layers[-1:]),
        *through(HIDDEN_DELTA, layers[:-1][::-1]),
        *through(GRADIENTS, layers[::-1]),
        *through(UPDATE, layers[::-1]),
    ]


@dataclass(frozen=True)
class Outline:
    """The steps taken. `mean_errors[t]` is the mean E over all examples after t of them."""

    steps: list[core.Step]
    mean_errors: list[float]
    stopped: str = ""


@dataclass(frozen=True)
class Walk:
    mlp: core.MLP
    x: Array
    target: Array
    rate: float
    loss: str
    train_thresholds: bool
    digits: int
    notice: str

    @classmethod
    def of(cls, values: Values) -> "Walk":
        output = values["output_activation"].replace("same", "")
        weights = list(map(np.array, values["weights"]))
        _check_output(output or values["activation"], len(weights[-1]), values["loss"])
        mlp = core.MLP(weights, values["activation"], output, values["steepness"])
        # Shape, inputs and targets are edited one at a time, so they may disagree for a while.
        count = len(values["x"])
        x = _resized(values["x"], count, mlp.shape[0])
        target = _resized(values["target"], count, mlp.shape[-1])
        notice = ""
        if (np.shape(values["x"]), np.shape(values["target"])) != (x.shape, target.shape):
            notice = (
                f"Each example needs {mlp.shape[0]} in x and {mlp.shape[-1]} in c: "
                "missing numbers count as 0, and extra ones are left out."
            )
        if values["shape"] != mlp.shape:  # only a link can do this
            notice += " The shape was left out: the weights given have another."
        rest = {name: values[name] for name in ("rate", "loss", "train_thresholds", "digits")}
        return cls(mlp, x, target, notice=notice.strip(), **rest)

    def step(self, mlp: core.MLP, number: int, rate: float) -> core.Step:
        x, target = self.x[number % len(self.x)], self.target[number % len(self.x)]
        return core.backprop_step(mlp, x, target, rate, self.train_thresholds, loss=self.loss)

    @property
    def first_length(self) -> int:
        """The steps to prepare before the visitor asks for more."""
        return max(_FIRST_FRAMES // len(moves_of(self.mlp.shape)), 2)

    @property
    def most_steps(self) -> int:
        """Every frame is kept, on the server and in the browser."""
        weights = sum(layer.size for layer in self.mlp.weights)
        edge_bytes = 400 * weights if weights <= MOST_SEPARATE_EDGES else 12_000
        step_bytes = len(moves_of(self.mlp.shape)) * (3000 + 170 * sum(self.mlp.shape) + edge_bytes)
        return min(_BYTES_OF_FRAMES // step_bytes, _MOST_STEPS)

    @np.errstate(all="ignore")
    def outline(self, length: int) -> Outline:
        mlp, steps = self.mlp, list[core.Step]()
        errors = [mlp.error(self.x, self.target, self.loss)]
        while len(steps) < length:
            steps.append(self.step(mlp, len(steps), self.rate))
            mlp = steps[-1].updated
            errors.append(mlp.error(self.x, self.target, self.loss))
            if not errors[-1] <= max(RUNAWAY, errors[0]):
                reason = "each step overshoots further than the last. Lower the rate."
                return Outline(steps, errors[:-1], f"Diverged at step {len(steps)}: {reason}")
        return Outline(steps, errors)

    def code(self, number: int) -> str:
        """Python that gives step `number`, counted from 0."""
        mlp = self.mlp
        layers = "".join(f"    {layer.tolist()},\n" for layer in mlp.weights)
        return (
            f"\nweights = [\n{layers}]\n"
            f"mlp = core.MLP(weights, {mlp.activation!r}, {mlp.output_activation!r}, "
            f"steepness={mlp.steepness!r})\n"
            f"inputs, targets = {self.x.tolist()}, {self.target.tolist()}\n"
            f"for number in range({number + 1}):\n"
            f"    x, target = inputs[number % {len(self.x)}], targets[number % {len(self.x)}]\n"
            f"    step = core.backprop_step(mlp, x, target, rate={self.rate!r}, "
            f"train_thresholds={self.train_thresholds}, loss={self.loss!r})\n"
            "    mlp = step.updated\n"
            "print(step.error, step.deltas, step.gradients, step.updated.weights)"
        )


def steps_table(steps: list[core.Step]) -> pd.DataFrame:
    """A row for each weight at each step."""
    rows = [
        (number, step.error, layer + 1, i + 1, j + 1, w[i, j], gradient[i, j], updated[i, j])
        for number, step in enumerate(steps, start=1)
        for layer, (w, gradient, updated) in enumerate(
            zip(step.mlp.weights, step.gradients, step.updated.weights, strict=True)
        )
        for i, j in np.ndindex(w.shape)
    ]
    columns = ["step", "error", "layer", "cell", "source", "weight", "gradient", "updated"]
    return pd.DataFrame(rows, columns=columns)


def _check_output(output: str, cells: int, loss: str) -> None:
    """`core` refuses these too, but by their Python names, and the controls to mend are folded."""
    mend = "under “More settings”."
    if output == "softmax" and cells < 2:
        raise InputError(f"Softmax needs two outputs or more. Change the shape, or “Output” {mend}")
    if loss == "cross_entropy" and output not in ("logistic", "softmax"):
        raise InputError(
            f"Cross-entropy needs a sigmoid or softmax output. Change “Output” or “Error E” {mend}"
        )


def _resized(rows: Rows, count: int, width: int) -> Array:
    kept = np.array(rows)[:count, :width]
    return np.pad(kept, [(0, count - kept.shape[0]), (0, width - kept.shape[1])])
