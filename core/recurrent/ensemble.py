"""Simulation of many finite networks, each with its own fixed weights and thresholds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Array
from ..limits import SEED, InputError
from ..threads import map_on_cores
from . import limits, moments, rarity
from .draws import KEPT_BYTES, draw_block
from .network import RandomNetwork
from .products import ExplicitProduct, MatrixFreeProduct


@dataclass(frozen=True, eq=False)
class Sample:
    """Potentials `u` and activations `x` at time t_m, a row per network.

    `straggle` is how far one network's mean activity has stood from all the others' up to t_m.
    """

    net: RandomNetwork
    t_m: int
    u: Array
    straggle: float = 0

    @cached_property
    def x(self) -> Array:
        return self.net.transfer(self.u)

    @cached_property
    def estimates(self) -> tuple[Array, Array]:
        """The two columns of `moments()`, as arrays."""
        values, errors = moments.estimate(self.x)
        if rarity.is_another_state(self.straggle, values[moments.NAMES.index("variance")]):
            errors[:] = np.nan
        return values, errors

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
        """Why some moment has a value and no error, or None if each has its error."""
        values, errors = self.estimates
        if not np.isnan(errors[np.isfinite(values)]).any():
            return None
        if len(self.u) < rarity.FEWEST_NETWORKS:
            return f"an error takes at least {rarity.FEWEST_NETWORKS} networks"
        return (
            f"rare networks or neurons can decide these moments, and {len(self.u):,} networks "
            "hold too few of them, so the true values may be far from these"
        )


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
        return -(-self.t_m // 10) * 10 if self.matrix_free else self.n_neurons

    @property
    def block(self) -> int:
        """Networks advanced together: enough to hide NumPy's overhead, few enough for the cache."""
        most_draws = 5_000_000 if self.matrix_free else 3_000_000
        return max(1, min(50_000, most_draws // self.rows) // self.n_neurons)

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

    def check_size(self, values_read: int, most_values: int, most_draws: int) -> None:
        if values_read > most_values:
            raise InputError(
                f"This would read {values_read:,} neurons, and the limit is {most_values:,}. "
                "Reduce networks or n_neurons."
            )
        if self.rows * self.n_neurons > most_draws:
            raise InputError(
                f"One network would need {self.rows * self.n_neurons:,} random numbers, and the "
                f"limit is {most_draws:,}. Reduce n_neurons or t_m."
            )


def simulate(
    net: RandomNetwork, t_m: int = 20, networks: int = 10_000, pooled: bool = False, seed: int = 0
) -> Sample:
    """Run `networks` independent networks for `t_m` steps from uniform activations.

    The published protocol reads one neuron in each. `pooled` reads them all: neurons are
    exchangeable, so the law is the same, and far fewer networks reach the same precision.
    """
    return simulate_times(net, [t_m], networks, pooled, seed)[0]


def simulate_times(
    net: RandomNetwork,
    times: Sequence[int],
    networks: int = 10_000,
    pooled: bool = False,
    seed: int = 0,
) -> list[Sample]:
    """Like `simulate`, reading the same networks at each of several times."""
    times = [limits.T_M.check_int("t_m", time) for time in times]
    networks = limits.NETWORKS.check_int("networks", networks)
    seed = SEED.check_int("seed", seed)
    if not times:
        raise InputError("times must hold at least one time.")
    if pooled not in (True, False):
        raise InputError(f"pooled must be True or False, not {pooled!r}.")
    plan = Plan(net.n_neurons, max(times))
    read = net.n_neurons if pooled else 1
    plan.check_size(
        len(times) * networks * read, limits.MAX_VALUES_READ, limits.MAX_DRAWS_PER_NETWORK
    )

    potentials = {time: np.empty((networks, read)) for time in times}
    keep = plan.keeps_draws(networks)
    multiplier = MatrixFreeProduct if plan.matrix_free else ExplicitProduct
    averaging = np.full(net.n_neurons, 1 / net.n_neurons, np.float32)  # quicker than `mean`

    def run_block(block: int) -> Array:
        first = block * plan.block
        size = min(plan.block, networks - first)
        draws = draw_block(seed, block, (plan.rows, plan.block, net.n_neurons), keep=keep)
        times_z = multiplier(draws.normals[: plan.rows, :size].swapaxes(0, 1))
        thresholds = net.thresholds(draws.xi[:size])
        x, activity = draws.start[:size], np.empty((plan.t_m, size))
        for time in range(1, plan.t_m + 1):
            u = net.potentials(x, times_z(x), thresholds)
            x = net.transfer(u)
            activity[time - 1] = x @ averaging
            if time in potentials:
                potentials[time][first : first + size] = u[:, :read]
        return rarity.tally(activity)

    tallies = map_on_cores(run_block, range(plan.blocks(networks)))
    straggles = rarity.straggles(np.array(tallies), networks)
    return [Sample(net, time, potentials[time], float(straggles[time - 1])) for time in times]
