"""The sweeps of the ensemble page. Its main task is `Experiment` itself."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

import core
from core.recurrent.experiment import Experiment
from core.recurrent.summary import Summary

_GAINS = (0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12)
_THRESHOLDS = tuple(np.linspace(-1, 1, 17).tolist())


@dataclass(frozen=True)
class Sweep:
    """The same draws at each of several values of one parameter."""

    experiment: Experiment
    parameter: str
    places: tuple[float, ...]

    def run(self) -> Iterator[Summary]:
        net, t_m, *run = vars(self.experiment).values()
        if self.parameter == "t_m":
            yield from map(Summary.of, core.simulate_times(net, list(map(int, self.places)), *run))
            return
        for place in self.places:
            yield Summary.of(core.simulate(replace(net, **{self.parameter: place}), t_m, *run))


def sweeps_of(experiment: Experiment) -> list[Sweep]:
    """With as many of the networks as some thirty runs can afford."""
    longest = replace(experiment, t_m=max(experiment.t_m, 20))
    swept = replace(experiment, networks=longest.first_networks(most_values=250_000).networks)
    times = (*range(9), *np.linspace(9, longest.t_m, 12).round().tolist())
    # A sweep's own parameter is set to 0, so that moving it asks for the same task.
    return [
        Sweep(replace(swept, t_m=0), "t_m", times),
        Sweep(replace(swept, net=replace(swept.net, g=0)), "g", _GAINS),
        Sweep(replace(swept, net=replace(swept.net, theta_bar=0)), "theta_bar", _THRESHOLDS),
    ]
