"""A walk through the examples, one step each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import core
from core.arrays import Array
from core.backprop.descent import RUNAWAY
from ui.compute.task import Private

Rows = tuple[tuple[float, ...], ...]
Layers = tuple[Rows, ...]


@dataclass(frozen=True)
class Outline:
    """The steps taken. `mean_errors[t]` is the mean E over all examples after t of them."""

    steps: list[core.Step]
    mean_errors: list[float]
    has_diverged: bool = False


@dataclass(frozen=True)
class Walk:
    weights: Layers
    activation: str
    output_activation: str
    steepness: float
    x: Rows
    target: Rows
    rate: float
    loss: str
    train_thresholds: bool
    steps: int
    owner: Private[None] | None = None  # set when the numbers come from a visitor's own data

    @cached_property
    def mlp(self) -> core.MLP:
        weights = list(map(np.array, self.weights))
        return core.MLP(weights, self.activation, self.output_activation, self.steepness)

    @cached_property
    def examples(self) -> tuple[Array, Array]:
        """Inputs and targets, cut or padded with 0: they and the shape are edited one at a time."""

        def resized(rows: Rows, width: int) -> Array:
            kept = np.array(rows)[: len(self.x), :width]
            return np.pad(kept, [(0, len(self.x) - len(kept)), (0, width - kept.shape[1])])

        return resized(self.x, self.mlp.shape[0]), resized(self.target, self.mlp.shape[-1])

    @np.errstate(all="ignore")
    def outline(self) -> Outline:
        mlp, steps, has_diverged = self.mlp, list[core.Step](), False
        errors = [mlp.error(*self.examples, self.loss)]
        while len(steps) < self.steps and not has_diverged:
            x, target = (rows[len(steps) % len(rows)] for rows in self.examples)
            steps.append(
                core.backprop_step(
                    mlp,
                    x,
                    target,
                    self.rate,
                    train_thresholds=self.train_thresholds,
                    loss=self.loss,
                )
            )
            mlp = steps[-1].updated
            errors.append(mlp.error(*self.examples, self.loss))
            has_diverged = not errors[-1] <= max(RUNAWAY, errors[0])
        return Outline(steps, errors[: len(errors) - has_diverged], has_diverged)

    def run(self) -> Iterator[Outline]:
        yield self.outline()

    def code(self, number: int) -> str:
        """Python that gives step `number`, counted from 0."""
        (x, target), count = self.examples, len(self.x)
        layers = "".join(f"    {layer.tolist()},\n" for layer in self.mlp.weights)
        rule = f"rate={self.rate!r}, train_thresholds={self.train_thresholds}, loss={self.loss!r}"
        return f"""
weights = [\n{layers}]
mlp = core.MLP(weights, {self.activation!r}, {self.output_activation!r}, {self.steepness!r})
inputs, targets = {x.tolist()}, {target.tolist()}
for number in range({number + 1}):
    x, target = inputs[number % {count}], targets[number % {count}]
    step = core.backprop_step(mlp, x, target, {rule})
    mlp = step.updated
print(step.error, step.deltas, step.gradients, step.updated.weights)"""
