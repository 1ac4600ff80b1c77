"""Simulation of many finite networks, each with its own fixed weights and thresholds."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from ..arrays import Array
from ..limits import SEED, InputError
from ..progress import progress_bar
from ..results import Result
from ..threads import map_on_cores
from . import limits, moments, rarity
from .batch import Batch
from .draws import KEPT_BYTES, draw_block
from .network import RandomNetwork
from .products import ExplicitProduct, MatrixFreeProduct


@dataclass(frozen=True, eq=False, repr=False)
class Sample(Result):
    """Potentials `u` and activations `x` at time t_m, a row per network.

    `straggle` is how far one network's mean activity has stood from all the others' up to t_m.
    At t_m = 0, `x` is the uniform `start`, and `u` is NaN: no potential has been computed yet.
    """

    net: RandomNetwork
    t_m: int
    u: Array
    straggle: float = 0
    start: Array | None = None

    @classmethod
    def of(cls, net: RandomNetwork, t_m: int, reading: Array, straggle: float = 0) -> Sample:
        """From what `run_block` read."""
        reading = reading.astype(np.float64, copy=False)
        if t_m == 0:
            return cls(net, t_m, np.full_like(reading, np.nan), start=reading)
        return cls(net, t_m, reading, straggle)

    @cached_property
    def x(self) -> Array:
        return self.net.transfer(self.u) if self.start is None else self.start

    @cached_property
    def estimates(self) -> tuple[Array, Array]:
        """The two columns of `moments()`, as arrays."""
        return moments.estimate(self.x, self.straggle)

    def moments(self) -> pd.DataFrame:
        """M1 to M4, variance, skewness and kurtosis of x, with standard errors between networks.

        Where x is constant the last two are NaN, and `undefined_reason` says why. Where the sample
        cannot give an error, that error is NaN, and `no_error_reason` says why.
        """
        values, errors = self.estimates
        return moments.as_table(value=values, std_error=errors)

    @property
    def undefined_reason(self) -> str | None:
        return moments.why_undefined(self.net, self.estimates[0])

    @property
    def no_error_reason(self) -> str | None:
        return moments.why_no_error(*self.estimates, len(self.u))

    def to_frame(self) -> pd.DataFrame:
        """A row for each neuron read: `network`, `neuron`, `u` and `x`."""
        network, neuron = np.indices(self.u.shape).reshape(2, -1)
        u, x = self.u.ravel(), self.x.ravel()
        return pd.DataFrame({"network": network, "neuron": neuron, "u": u, "x": x})

    def _headline(self) -> str:
        return f"x at t = {self.t_m} in {len(self.u):,} draws of {self.net}"

    def _overview(self) -> pd.DataFrame:
        return self.moments()


@dataclass(frozen=True)
class Plan:
    """How a run is carried out. It depends on N and t_m alone, so results are reproducible."""

    n_neurons: int
    t_m: int

    @property
    def matrix_free(self) -> bool:
        return self.t_m <= 0.4 * self.n_neurons

    @property
    def rows(self) -> int:
        """Normal vectors drawn per network; rounded up, so that neighbouring t_m share draws."""
        return -(-max(self.t_m, 1) // 10) * 10 if self.matrix_free else self.n_neurons

    @property
    def block(self) -> int:
        """Networks drawn together, from one stream."""
        most_draws = 5_000_000 if self.matrix_free else 3_000_000
        return max(1, min(50_000, most_draws // self.rows) // self.n_neurons)

    @property
    def batch(self) -> int:
        """Networks advanced together: enough to hide NumPy's overhead, few enough for the cache."""
        return self.block if self.matrix_free else max(1, 1_000_000 // self.n_neurons**2)

    def blocks(self, networks: int) -> int:
        return -(-networks // self.block)

    def draws(self, networks: int) -> int:
        return self.blocks(networks) * self.block * (self.rows + 2) * self.n_neurons

    def keeps_draws(self, networks: int) -> bool:
        return 4 * self.draws(networks) <= KEPT_BYTES

    def operations(self, networks: int) -> int:
        """The cost of a run, in multiply-adds or their equal in time; kept draws are free."""
        row = 2.5 * self.t_m if self.matrix_free else self.n_neurons
        stepping = networks * self.t_m * ((row + 15) * self.n_neurons + 500)
        return int(stepping + (0 if self.keeps_draws(networks) else 80 * self.draws(networks)))


def simulate(
    net: RandomNetwork,
    t_m: int = 20,
    networks: int = 10_000,
    pooled: bool = False,
    seed: int = 0,
    *,
    progress: bool = False,
) -> Sample:
    """Run `networks` independent networks for `t_m` steps from uniform activations.

    The published protocol reads one neuron in each. `pooled` reads them all: neurons are
    exchangeable, so the law is the same, and far fewer networks reach the same precision.

    >>> core.simulate(core.RandomNetwork(g=6), networks=50, pooled=True).x.shape
    (50, 100)
    """
    return simulate_times(net, [t_m], networks, pooled, seed, progress=progress)[0]


def simulate_times(
    net: RandomNetwork,
    times: Sequence[int],
    networks: int = 10_000,
    pooled: bool = False,
    seed: int = 0,
    *,
    progress: bool = False,
) -> list[Sample]:
    """Like `simulate`, reading the same networks at each of several times."""
    times = [limits.READING_TIME.check_int("t_m", time) for time in times]
    networks = limits.NETWORKS.check_int("networks", networks)
    seed = SEED.check_int("seed", seed)
    if not times:
        raise InputError("times must hold at least one time.")
    if not isinstance(pooled, bool | np.bool_):  # a number here is likely meant as the seed
        raise InputError(f"pooled must be True or False, not {pooled!r}.")
    plan = Plan(net.n_neurons, max(times))
    read = net.n_neurons if pooled else 1
    if (values := len(times) * networks * read) > limits.MAX_VALUES_READ:
        raise InputError(
            f"This would read {values:,} neurons, and the limit is {limits.MAX_VALUES_READ:,}. "
            "Reduce networks or n_neurons."
        )
    if (numbers := plan.rows * net.n_neurons) > limits.MAX_DRAWS_PER_NETWORK:
        raise InputError(
            f"One network would need {numbers:,} random numbers, and the limit is "
            f"{limits.MAX_DRAWS_PER_NETWORK:,}. Reduce n_neurons or t_m."
        )
    run = partial(run_block, net, frozenset(times), networks, read, seed)
    blocks = range(plan.blocks(networks))
    with progress_bar(progress, len(blocks), "blocks") as advance:
        readings, tallies = zip(*map_on_cores(run, blocks, advance), strict=True)
    straggles = rarity.straggles(np.array(tallies), networks)
    return [
        Sample.of(net, time, np.vstack([each[time] for each in readings]), float(straggles[time]))
        for time in times
    ]


def run_block(
    net: RandomNetwork, times: Collection[int], networks: int, read: int, seed: int, block: int
) -> tuple[dict[int, Array], Array]:
    """One block of a run: by time, the first `read` potentials of each network; and its tally."""
    plan = Plan(net.n_neurons, max(times))
    size = min(plan.block, networks - block * plan.block)
    shape = (plan.rows, plan.block, net.n_neurons)
    draws = draw_block(seed, block, shape, keep=plan.keeps_draws(networks))
    multiplier = MatrixFreeProduct if plan.matrix_free else ExplicitProduct
    readings = {time: np.empty((size, read), np.float32) for time in times}
    activity = np.zeros((plan.t_m + 1, size))
    for first in range(0, size, plan.batch):
        part = slice(first, min(first + plan.batch, size))
        times_z = multiplier(draws.normals[: plan.rows, part].swapaxes(0, 1))
        batch = Batch(net, times_z, net.thresholds(draws.xi[part]), draws.start[part])
        for time in range(plan.t_m + 1):
            if time:
                batch.step()
                activity[time, part] = batch.activity
            if time in times:  # the start has no potentials
                readings[time][part] = batch.potentials(read) if time else batch.x[:, :read]
    return readings, rarity.tally(activity)
