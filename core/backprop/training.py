"""Many steps: online, mini-batch or full-batch gradient descent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..limits import SEED, InputError
from ..threads import serial_blas
from . import limits
from .descent import Descent
from .mlp import MLP, checked_examples, mean_error
from .passes import layers_of

# A weight, or an error relative to the targets' size, that is still growing beyond this diverges.
RUNAWAY = 1e12


@dataclass(frozen=True, eq=False)
class Run:
    """`errors[e]` is the mean error over all examples after e epochs: `errors[0]` is the start.

    A run that diverged holds the state at the end of its last sound epoch.
    """

    mlp: MLP
    errors: Array
    stop_reason: Literal["completed", "diverged"]
    message: str
    velocity: list[Array]

    @property
    def epochs(self) -> int:
        return len(self.errors) - 1


def epoch_order(examples: int, seed: int, epoch: int) -> Array:
    """The order of the examples in an epoch, counted from 0. It depends on no earlier epoch."""
    return np.random.default_rng([seed, epoch]).permutation(examples)


@np.errstate(all="ignore")
def train(
    mlp: MLP,
    inputs: ArrayLike,
    targets: ArrayLike,
    rate: float = 0.03,
    epochs: int = 300,
    batch_size: int | None = 10,
    seed: int = 0,
    *,
    loss: str = "squared",
    momentum: float = 0.0,
    weight_decay: float = 0.0,
    train_thresholds: bool = True,
    shuffle: bool = True,
    first_epoch: int = 0,
    velocity: Sequence[Array] | None = None,
) -> Run:
    """Descend the mean gradient of each batch. `batch_size` is 1 for online, None for full batch.

    To go on from a run exactly as a longer one would, pass its `mlp` and `velocity`, with the
    epochs done so far as `first_epoch`.
    """
    mlp = mlp.named_after(inputs, targets)
    x, c = checked_examples(mlp, inputs, targets, loss)
    epochs = limits.EPOCHS.check_int("epochs", epochs)
    first_epoch = limits.EPOCHS.check_int("first_epoch", first_epoch)
    size = len(x) if batch_size is None else limits.BATCH_SIZE.check_int("batch_size", batch_size)
    seed = SEED.check_int("seed", seed)
    descent = Descent(mlp, loss, rate, momentum, weight_decay, train_thresholds, velocity)
    error_ceiling = RUNAWAY * (1 + np.square(c).mean())

    with serial_blas():
        errors = [mean_error(mlp, descent.weights, x, c, loss)]
        if not np.isfinite(errors[0]):
            raise InputError("The error overflows: the weights, inputs or targets must be smaller.")
        weights, speeds = descent.flat.copy(), descent.velocity.copy()
        for epoch in range(first_epoch, first_epoch + epochs):
            xs, cs = x.T, c.T
            if shuffle and size < len(x):
                order = epoch_order(len(x), seed, epoch)
                xs, cs = x.take(order, axis=0).T, c.take(order, axis=0).T
            for start in range(0, len(x), size):
                descent.step(xs[:, start : start + size], cs[:, start : start + size])
            error = mean_error(mlp, descent.weights, x, c, loss)
            is_sound = error <= max(error_ceiling, errors[-1])  # false for NaN
            if not (is_sound and abs(descent.flat).max() <= max(RUNAWAY, abs(weights).max())):
                break
            errors.append(error)
            weights, speeds = descent.flat.copy(), descent.velocity.copy()

    done, diverged = first_epoch + len(errors) - 1, len(errors) <= epochs
    return Run(
        mlp=replace(mlp, weights=layers_of(weights, mlp.weights)),
        errors=np.array(errors),
        stop_reason="diverged" if diverged else "completed",
        message=_why_diverged(done, rate, weight_decay) if diverged else f"Ran to epoch {done:,}.",
        velocity=layers_of(speeds, mlp.weights),
    )


def _why_diverged(last_sound: int, rate: float, weight_decay: float) -> str:
    cause = f"at rate {rate:g} each step overshoots further than the last. Lower the rate"
    if rate * weight_decay > 2:
        cause = (
            f"weight decay {weight_decay:g} at rate {rate:g} multiplies each weight by "
            f"−{rate * weight_decay - 1:g} at every step. Lower either"
        )
    return (
        f"Training diverged in epoch {last_sound + 1:,}: {cause}. "
        f"The weights of epoch {last_sound:,} are kept."
    )
