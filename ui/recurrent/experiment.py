"""One setting of the ensemble page: what it costs, and the summaries that are drawn from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

import core
from core.arrays import Array
from core.limits import InputError
from core.recurrent import draws, limits
from core.recurrent.ensemble import Plan
from ui.recurrent.fields import network_of

BRIEF_OPERATIONS = 2_000_000_000  # a little over the published protocol
U_BINS = 48
X_EDGES = np.linspace(0, 1, 26)
_U_REACHES = (0.5, 1, 3, 6, 12, 25, 50, 100, 250, 1000)
_mean_field = lru_cache(maxsize=256)(core.mean_field)  # the axes and the curves both ask


@dataclass(frozen=True)
class Experiment:
    net: core.RandomNetwork
    t_m: int
    networks: int
    pooled: bool
    seed: int

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "Experiment":
        run = (values[name] for name in ("t_m", "networks", "pooled", "seed"))
        return cls(network_of(values), *run)

    @property
    def plan(self) -> Plan:
        return Plan(self.net.n_neurons, self.t_m)

    @property
    def law(self) -> core.MeanField:
        return _mean_field(self.net, self.t_m)

    @property
    def values_read(self) -> int:
        return self.networks * (self.net.n_neurons if self.pooled else 1)

    @property
    def operations(self) -> int:
        return self.plan.operations(self.networks) + 200 * self.values_read

    def check_size(self) -> None:
        self.plan.check_size(
            self.values_read, limits.PAGE_VALUES_READ, limits.PAGE_DRAWS_PER_NETWORK
        )
        if self.operations > limits.PAGE_OPERATIONS:
            raise InputError(
                f"{self.networks:,} networks of {self.net.n_neurons:,} neurons for {self.t_m} "
                f"steps is {self.operations / limits.PAGE_OPERATIONS:,.1f} times the work that a "
                "shared server allows. Reduce the number of networks, N or t_m, or use Python."
            )

    def first_networks(self, most_values: int) -> "Experiment":
        """The same experiment, cut to the networks that a fraction of a second can simulate."""
        share = min(BRIEF_OPERATIONS / self.operations, most_values / self.values_read, 1)
        return replace(self, networks=max(int(share * self.networks), 2))

    def run(self) -> core.Sample:
        return core.simulate(self.net, self.t_m, self.networks, self.pooled, self.seed)

    def u_edges(self) -> Array:
        """Bins around the mean-field law, from a short list so that the axis seldom changes."""
        law = self.law
        needed = abs(law.u_mean) + 3 * law.u_variance**0.5 + abs(self.net.j_bar) / 2
        usual = 0.25 < needed < 3
        reach = 3 if usual else next((r for r in _U_REACHES if r >= needed), _U_REACHES[-1])
        return np.linspace(-reach, reach, U_BINS + 1)

    def describe(self) -> str:
        read = "all of them read" if self.pooled else "one read in each"
        return (
            f"{self.networks:,} networks of {self.net.n_neurons:,} neurons, {read} at "
            f"t = {self.t_m}: {self.values_read:,} values, seed {self.seed}."
        )

    def code(self) -> str:
        return (
            f"net = core.{self.net!r}\n"
            f"sample = core.simulate(net, t_m={self.t_m}, networks={self.networks}, "
            f"pooled={self.pooled}, seed={self.seed})\n"
            "print(sample.moments())\n"
            f"print(core.mean_field(net, t_m={self.t_m}).moments())"
        )

    def sample_table(self) -> pd.DataFrame:
        sample = self.run()
        network, neuron = np.indices(sample.u.shape).reshape(2, -1)
        u, x = sample.u.ravel(), sample.x.ravel()
        return pd.DataFrame({"network": network, "neuron": neuron, "u": u, "x": x})


@dataclass(frozen=True)
class Summary:
    """All that the figures need of a sample: small enough to pin, or to send from a worker."""

    experiment: Experiment
    u_edges: Array
    u_shares: Array
    x_shares: Array
    u_spread: float
    values: Array
    errors: Array
    undefined_reason: str | None


def summarise(experiment: Experiment, sample: core.Sample, u_edges: Array) -> Summary:
    return Summary(
        experiment,
        u_edges,
        _shares(sample.u, u_edges),
        _shares(sample.x, X_EDGES),
        float(sample.u.std()),
        *sample.estimates,
        sample.undefined_reason,
    )


def summary_of(experiment: Experiment, u_edges: Array) -> Summary:
    return summarise(experiment, experiment.run(), u_edges)


def summary_job(experiment: Experiment, u_edges: Array) -> Iterator[Summary]:
    with draws.single_use():
        yield summary_of(experiment, u_edges)


def _shares(values: Array, edges: Array) -> Array:
    counts, _ = np.histogram(values, len(edges) - 1, (edges[0], edges[-1]))
    return np.asarray(counts / values.size)


@dataclass(frozen=True)
class SweepPoint:
    parameter: str
    place: float
    values: Array
    errors: Array
    theory: Array


def sweep_places(experiment: Experiment) -> dict[str, list[float]]:
    horizon = max(experiment.t_m, 20)
    times = {*range(1, 9), *np.linspace(9, horizon, 12).round().astype(int).tolist()}
    return {
        "t_m": sorted(times),
        "g": [0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12],
        "theta_bar": np.linspace(-1, 1, 17).tolist(),
    }


def affordable_for_sweeps(experiment: Experiment) -> Experiment:
    """The experiment with as many of its networks as some thirty runs can afford."""
    longest = replace(experiment, t_m=max(experiment.t_m, 20))
    return replace(experiment, networks=longest.first_networks(most_values=250_000).networks)


def sweep_job(experiment: Experiment) -> Iterator[SweepPoint]:
    places = sweep_places(experiment)
    times = [int(time) for time in places.pop("t_m")]
    run = (experiment.networks, experiment.pooled, experiment.seed)
    for sample in core.simulate_times(experiment.net, times, *run):
        yield _point("t_m", sample.t_m, sample)
    for parameter, values in places.items():
        for value in values:
            net = replace(experiment.net, **{parameter: value})  # type: ignore[arg-type]
            yield _point(parameter, value, replace(experiment, net=net).run())


def _point(parameter: str, place: float, sample: core.Sample) -> SweepPoint:
    theory = core.mean_field(sample.net, sample.t_m).values
    return SweepPoint(parameter, place, *sample.estimates, theory)
