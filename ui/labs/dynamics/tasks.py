"""The work behind the dynamics page, sized for a shared server.

A task that covers all gains is given a network with g = 0, and one of pure theory a network of two
neurons. It is then done once, wherever those sliders are.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

import core
from core.arrays import Array
from core.limits import SEED
from core.plots.dynamics.network import Portrait
from core.recurrent import draws
from core.recurrent.dynamics import limits
from core.recurrent.dynamics.lyapunov import spectrum_in_steps
from core.recurrent.dynamics.stationary import long_runs
from core.recurrent.ensemble import Plan

DISTANCE_STEPS = 120
SETTLING_STEPS = 60

_SIZES = (5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
_FEWEST_NETWORKS = 20  # for a standard error
_GAP_NEURONS = 500_000
_GAP_OPERATIONS = 2e9  # for one size, and ten times as many for its fewest networks
_SWEEP_OPERATIONS = 5e10


@dataclass(frozen=True)
class Watch:
    """One network, and how long it runs."""

    net: core.RandomNetwork
    steps: int
    seed: int

    @classmethod
    def within_limits(cls, net: core.RandomNetwork, steps: int, seed: int) -> "Watch":
        size = min(net.n_neurons, limits.PAGE_N_NEURONS)
        return cls(replace(net, n_neurons=size), min(steps, limits.PAGE_VALUES_KEPT // size), seed)

    @property
    def any_gain(self) -> "Watch":
        return replace(self, net=replace(self.net, g=0))

    @property
    def other_seeds(self) -> list[int]:
        return [(self.seed + offset) % (int(SEED.high) + 1) for offset in range(1, 5)]

    def whole_run(self) -> core.NetworkRun:
        return core.run_network(self.net, self.steps, self.seed)

    def run(self) -> Iterator[Portrait]:
        yield Portrait.of(self.whole_run(), core.long_run(self.net))


@dataclass(frozen=True)
class Loss:
    net: core.RandomNetwork
    seed: int

    def run(self) -> Iterator[core.StabilityLoss | None]:
        yield core.stability_loss(self.net, seed=self.seed)


@dataclass(frozen=True)
class Autocorrelation:
    watch: Watch

    def run(self) -> Iterator[tuple[Array, Array | None]]:
        net = self.watch.net
        is_steady = core.long_run(net).radius is not None
        theory = core.mean_field_autocorrelation(net) if is_steady else None
        yield self.watch.whole_run().autocorrelation(), theory


@dataclass(frozen=True)
class AllExponents:
    watch: Watch

    @property
    def last(self) -> int:
        """The steps measured, at N³ operations each."""
        return min(
            max(300_000_000 // self.watch.net.n_neurons**3, 100), self.watch.steps // 2, 2000
        )

    def run(self) -> Iterator[core.LyapunovSpectrum | None]:
        net, steps, seed = self.watch.net, self.watch.steps, self.watch.seed
        found = yield from spectrum_in_steps(net, steps, seed, self.last)
        yield found


@dataclass(frozen=True)
class Diagram:
    net: core.RandomNetwork
    top_gain: float
    top_threshold: float

    def run(self) -> Iterator[core.PhaseDiagram]:
        thresholds = self.top_threshold * np.linspace(-1, 1, 161)
        yield core.phase_diagram(self.net, np.linspace(0, self.top_gain, 121), thresholds)


@dataclass(frozen=True)
class Section:
    """The mean field along the gain, at one θ̄."""

    net: core.RandomNetwork
    top_gain: float

    def run(self) -> Iterator[tuple[core.Transition, Array, Array]]:
        gains = np.linspace(0, self.top_gain, 97)
        yield core.transition(self.net), gains, core.long_run_means(self.net, gains)


@dataclass(frozen=True)
class Distances:
    watch: Watch

    def run(self) -> Iterator[tuple[Array, Array, list[Array]]]:
        net, seeds = self.watch.net, (self.watch.seed, *self.watch.other_seeds)
        this, *others = (core.separation(net, DISTANCE_STEPS, seed=seed) for seed in seeds)
        yield core.mean_field_separation(net, DISTANCE_STEPS), this, others


@dataclass(frozen=True)
class Sweep:
    """A few gains at a time. Unsettled runs last as long as the watched one, so the two agree."""

    watch: Watch
    top_gain: float

    @property
    def count(self) -> int:
        """How many gains: the slider's own 240, or as large a share of them as can be afforded."""
        return next((n for n in (240, 120) if n * self._cost <= _SWEEP_OPERATIONS), 48)

    @property
    def _cost(self) -> int:
        return self.watch.net.n_neurons**2 * self.watch.steps

    def run(self) -> Iterator[tuple[core.GainSweep, list[core.LongRun]]]:
        net, steps, seed = self.watch.net, self.watch.steps, self.watch.seed
        gains = self.top_gain * np.arange(1, self.count + 1) / self.count
        for part in np.split(gains, self.count // (6 if self.count == 240 else 2)):
            yield core.sweep_gains(net, part, seed=seed, longest=steps), long_runs(net, part)


@dataclass(frozen=True)
class OtherSweeps:
    watch: Watch
    top_gain: float

    def run(self) -> Iterator[core.GainSweep]:
        gains = self.top_gain * np.arange(1, 37) / 36
        for seed in self.watch.other_seeds:
            yield core.sweep_gains(self.watch.net, gains, seed=seed)


@dataclass(frozen=True)
class Members:
    net: core.RandomNetwork
    seed: int

    @property
    def networks(self) -> int:
        return min(max(30_000 // self.net.n_neurons, _FEWEST_NETWORKS), 2000)

    def run(self) -> Iterator[core.Settling]:
        with draws.single_use():
            found = core.settling(self.net, SETTLING_STEPS, self.networks, seed=self.seed)
        yield found


@dataclass(frozen=True)
class Gaps:
    net: core.RandomNetwork
    t_m: int
    seed: int

    @property
    def networks(self) -> dict[int, int]:
        """By size, for about the same precision at each. A late t_m leaves out the largest."""
        counts = {}
        for size in _SIZES:
            wanted, cost = _GAP_NEURONS // size, Plan(size, max(self.t_m, 1)).operations
            if cost(_FEWEST_NETWORKS) <= 10 * _GAP_OPERATIONS:
                share = min(_GAP_OPERATIONS / cost(wanted), 1)
                counts[size] = max(int(share * wanted), _FEWEST_NETWORKS)
        return counts

    def run(self) -> Iterator[dict[str, float]]:
        for size, networks in self.networks.items():
            net = replace(self.net, n_neurons=size)
            with draws.single_use():
                gap = core.mean_field_gap(net, self.t_m, networks, seed=self.seed)
            yield {"N": size, "networks": networks} | gap
