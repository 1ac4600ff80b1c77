"""Many steps: online, mini-batch or full-batch gradient descent."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Array
from ..limits import SEED, InputError
from ..progress import progress_bar
from ..results import Result
from ..threads import serial_blas
from . import limits
from .batches import Work
from .descent import RUNAWAY, Rule, descend
from .mlp import MLP, checked_examples
from .passes import Network, layers_of

_PRODUCTS_PER_CALL = 10**8  # compiled code does not see Ctrl-C, so it must return often


@dataclass(frozen=True, eq=False, repr=False)
class Run(Result):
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

    def to_frame(self) -> pd.DataFrame:
        """A row per `epoch`, with its `error`."""
        return pd.DataFrame({"epoch": range(len(self.errors)), "error": self.errors})

    def _headline(self) -> str:
        return self.message

    def _overview(self) -> pd.DataFrame:
        return self.to_frame().set_index("epoch")


class Descent:
    """A run under way, on examples that were checked. `net` holds the weights after `epoch`."""

    @np.errstate(over="ignore")
    def __init__(
        self, net: Network, rule: Rule, x: Array, c: Array, batch_size: int, seed: int | None
    ) -> None:
        """Without a `seed`, the examples are taken in their order."""
        self.net, self.epoch, self.has_diverged = net, 0, False
        self._arguments = net, rule, Work.on(net, x, c), batch_size, -1 if seed is None else seed
        self._ceiling = RUNAWAY * (1 + float(np.square(c).mean()))
        self._at_once = max(_PRODUCTS_PER_CALL // (len(x) * len(net.weights)), 10)

    def advance(self, epochs: int, progress: bool = False) -> Array:
        """The error now, and after each of so many more epochs, or fewer if the run diverges."""
        errors, done = np.empty(epochs + 1), 0
        with serial_blas(), progress_bar(progress, epochs, "epochs") as count:
            for start in range(0, max(epochs, 1), self._at_once):
                part = errors[start : start + self._at_once + 1]
                done += descend(*self._arguments, self.epoch + start, self._ceiling, part)
                count(done - start)
                if done < start + self._at_once:
                    break
        if not np.isfinite(errors[0]):
            raise InputError("The error overflows: the weights, inputs or targets must be smaller.")
        self.epoch, self.has_diverged = self.epoch + done, done < epochs
        return errors[: done + 1]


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
    progress: bool = False,
) -> Run:
    """Descend the mean gradient of each batch. `batch_size` is 1 for online, None for full batch.

    To go on from a run exactly as a longer one would, pass its `mlp` and `velocity`, with the
    epochs done so far as `first_epoch`.

    >>> run = core.train(core.MLP.random([1, 1], "linear"), [0, 1, 2], [1, 3, 5], rate=0.3)
    >>> run.mlp.weights[0].round(3)  # y = 2 x + 1
    array([[2., 1.]])
    """
    mlp = mlp.named_after(inputs, targets)
    x, c = checked_examples(mlp, inputs, targets, loss)
    epochs = limits.EPOCHS.check_int("epochs", epochs)
    first_epoch = limits.EPOCHS.check_int("first_epoch", first_epoch)
    size = len(x) if batch_size is None else limits.BATCH_SIZE.check_int("batch_size", batch_size)
    seed = SEED.check_int("seed", seed)
    rule = Rule.checked(mlp, rate, momentum, weight_decay, train_thresholds, velocity)
    descent = Descent(mlp.packed(loss), rule, x, c, size, seed if shuffle else None)
    descent.epoch = first_epoch
    errors = descent.advance(epochs, progress)
    last, diverged = descent.epoch, descent.has_diverged
    return Run(
        mlp=replace(mlp, weights=layers_of(descent.net.weights, mlp.weights)),
        errors=errors,
        stop_reason="diverged" if diverged else "completed",
        message=why_diverged(last, rate, weight_decay) if diverged else f"Ran to epoch {last:,}.",
        velocity=layers_of(rule.velocity, mlp.weights),
    )


def why_diverged(last_sound: int, rate: float, weight_decay: float) -> str:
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
