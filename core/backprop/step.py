"""One step of backpropagation, with every number kept."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Array
from ..limits import InputError
from ..results import Result
from ..threads import serial_blas
from .batches import Trace, Work, sweep
from .descent import Rule, update
from .mlp import MLP, checked_examples
from .passes import flatten, layers_of


@dataclass(frozen=True, eq=False, repr=False)
class Step(Result):
    """`states` covers layers 0 to q. The other lists cover layers 1 to q, as `mlp.weights` does.

    For a batch, each array of cells has a row per example; `error` and `gradients` are means.
    """

    mlp: MLP
    target: Array
    loss: str
    rate: float
    sums: list[Array]  # s
    states: list[Array]  # y
    slopes: list[Array]  # φ′(s)
    error: float  # E, before the step
    deltas: list[Array]  # δ = ∂E/∂s
    gradients: list[Array]  # ∂E/∂w
    velocity: list[Array]  # the change of each weight
    updated: MLP

    def to_frame(self) -> pd.DataFrame:
        """The rows of `MLP.to_frame`, with each weight's `gradient` and `updated` value."""
        gradient, updated = flatten(self.gradients), flatten(self.updated.weights)
        return self.mlp.to_frame().assign(gradient=gradient, updated=updated)

    def _headline(self) -> str:
        return f"at rate {self.rate:g}, from E = {self.error:.5g}"


def backprop_step(
    mlp: MLP,
    x: ArrayLike,
    target: ArrayLike,
    rate: float = 0.5,
    *,
    train_thresholds: bool = True,
    loss: str = "squared",
    momentum: float = 0.0,
    weight_decay: float = 0.0,
    velocity: Sequence[Array] | None = None,
) -> Step:
    """One step on one example, or on a batch with a row per example. `mlp` is left unchanged.

    With `momentum`, pass on the `velocity` of the step before.

    >>> step = core.backprop_step(core.MLP([[[1, 0]]], "linear"), x=2, target=3, rate=0.1)
    >>> step.error, step.updated.weights[0]
    (0.5, array([[1.2, 0.1]]))
    """
    mlp = mlp.named_after(x, target)
    inputs, targets = checked_examples(mlp, x, target, loss, names=("x", "target"))
    rule = Rule.checked(mlp, rate, momentum, weight_decay, train_thresholds, velocity)
    net = mlp.packed(loss)
    work = Work.on(net, inputs, targets)
    with serial_blas():
        trace = Trace(net, inputs)
        sums, deltas = trace.sums, trace.deltas(targets)
        error = sweep(net, work, np.arange(len(inputs)), True, True)
    update(net.weights, rule, work.gradient, len(inputs))
    if not np.isfinite(flatten([np.array(error), net.weights, *sums])).all():
        raise InputError("This step overflows: the weights, x, target or rate must be smaller.")

    def by_example(layers: Sequence[Array]) -> list[Array]:
        return [layer[0] if len(inputs) == 1 else layer for layer in layers]

    return Step(
        mlp=mlp,
        target=by_example([targets.copy()])[0],
        loss=loss,
        rate=rate,
        sums=by_example(sums),
        states=by_example(trace.states),
        slopes=by_example(trace.slopes),
        error=error,
        deltas=by_example(deltas),
        gradients=layers_of(work.gradient / len(inputs), mlp.weights),
        velocity=layers_of(rule.velocity, mlp.weights),
        updated=replace(mlp, weights=layers_of(net.weights, mlp.weights)),
    )
