"""The update rule, with μ the momentum and λ the weight decay, which spares the thresholds:

v ← μ v − ε (∂E/∂w + λ w)        w ← w + v
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array, finite_array
from ..compiled import in_place, kernel
from ..limits import InputError
from . import limits
from .batches import Work, sweep
from .mlp import MLP
from .passes import Network, flatten, layers_of

# A weight, or an error relative to the targets' size, that is still growing beyond this diverges.
RUNAWAY = 1e12


class Rule(NamedTuple):
    """Each weight has its own ε, its own λ and its velocity v, which a step changes."""

    rates: Array
    decays: Array
    momentum: float
    velocity: Array

    @classmethod
    def checked(
        cls,
        mlp: MLP,
        rate: float,
        momentum: float,
        weight_decay: float,
        train_thresholds: bool,
        velocity: Sequence[Array] | None,
    ) -> "Rule":
        is_link = np.ones(sum(w.size for w in mlp.weights))
        for layer in layers_of(is_link, mlp.weights):
            layer[:, -1] = 0
        v = np.zeros_like(is_link)
        if velocity is not None:
            if [np.shape(layer) for layer in velocity] != [w.shape for w in mlp.weights]:
                raise InputError("velocity must have the shapes of the weights.")
            v = flatten([finite_array("velocity", layer) for layer in velocity])
        return cls(
            limits.RATE.check("rate", rate) * np.maximum(is_link, bool(train_thresholds)),
            limits.WEIGHT_DECAY.check("weight_decay", weight_decay) * is_link,
            limits.MOMENTUM.check("momentum", momentum),
            v,
        )


@in_place
def update(w: Array, rule: Rule, gradient: Array, examples: int) -> None:
    """One step, from the `gradient` summed over some `examples`."""
    v, share = rule.velocity, 1 / examples
    for n in range(len(w)):
        pull = share * gradient[n] + rule.decays[n] * w[n]
        v[n] = rule.momentum * v[n] - rule.rates[n] * pull
        w[n] += v[n]


@kernel
def descend(
    net: Network,
    rule: Rule,
    work: Work,
    batch_size: int,
    seed: int,
    first_epoch: int,
    error_ceiling: float,
    errors: Array,
) -> int:
    """Fill `errors` with E at the start and after each epoch. A negative `seed` shuffles nothing.

    Returns the number of sound epochs, and leaves the weights and velocity as they were then.
    """
    w, v, every_row = net.weights, rule.velocity, np.arange(len(work.inputs))
    is_full_batch = batch_size >= len(every_row)  # then the pass that finds E finds the next step
    errors[0] = sweep(net, work, every_row, True, is_full_batch)
    for epoch in range(len(errors) - 1):
        last_w, last_v = w.copy(), v.copy()
        if is_full_batch:
            update(w, rule, work.gradient, len(every_row))
        else:
            order = (
                every_row if seed < 0 else epoch_order(len(every_row), seed, first_epoch + epoch)
            )
            _take_steps(net, rule, work, order, batch_size)
        errors[epoch + 1] = sweep(net, work, every_row, True, is_full_batch)

        is_sound = errors[epoch + 1] <= max(error_ceiling, errors[epoch])  # false for NaN
        if not is_sound or _runs_away(w, last_w):
            for n in range(len(w)):
                w[n], v[n] = last_w[n], last_v[n]
            return epoch
    return len(errors) - 1


@in_place
def _take_steps(net: Network, rule: Rule, work: Work, order: Array, batch_size: int) -> None:
    for start in range(0, len(order), batch_size):
        batch = order[start : start + batch_size]
        sweep(net, work, batch, False, True)
        update(net.weights, rule, work.gradient, len(batch))


@in_place
def _runs_away(w: Array, last_w: Array) -> bool:
    ceiling = RUNAWAY
    for weight in last_w:
        ceiling = max(ceiling, abs(weight))
    within = 0
    for weight in w:
        within += abs(weight) <= ceiling
    return within < len(w)


@kernel
def epoch_order(examples: int, seed: int, epoch: int) -> Array:
    """The order of the examples in an epoch, counted from 0. It depends on no earlier epoch.

    A Fisher–Yates shuffle, on SplitMix64's numbers: seeding NumPy would take longer than an epoch.
    """
    order, state = np.arange(examples), _scramble(np.uint64((seed << 32) + epoch))
    for i in range(examples):
        state += np.uint64(0x9E3779B97F4A7C15)
        j = int((_scramble(state) >> np.uint64(11)) * 2.0**-53 * (i + 1))
        order[i], order[j] = order[j], order[i]
    return order


@kernel
def _scramble(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))
