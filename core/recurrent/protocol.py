"""The published protocol, with some of its networks written out so that they can be watched.

Draw a network, run it from the uniform start, read its first neuron at t_m, and begin again.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from .dynamics.drawn import draw_network
from .experiment import Experiment
from .network import RandomNetwork
from .published import PRINTED_NETWORKS
from .theory import MeanField, mean_field

MOST_NEURONS = 100  # more cannot be told apart in a picture
LINKS = 60
# The numbers of the networks that are watched: each one at first, and then ever fewer.
WATCHED = (*range(1, 12), *np.geomspace(12, PRINTED_NETWORKS, 36).round().astype(int).tolist())


@dataclass(frozen=True, eq=False)
class Watched:
    """`links` are its strongest weights, as pairs of neurons. `activity` has a row per time."""

    number: int
    links: Array
    excites: Array
    activity: Array


@dataclass(frozen=True, eq=False)
class Played:
    """`readings` has one activation for each network, the `watched` ones among them."""

    t_m: int
    readings: Array
    watched: list[Watched]
    law: MeanField


@dataclass(frozen=True)
class Protocol:
    net: RandomNetwork
    t_m: int
    seed: int

    @property
    def experiment(self) -> Experiment:
        net = replace(self.net, n_neurons=min(self.net.n_neurons, MOST_NEURONS))
        return Experiment(net, self.t_m, PRINTED_NETWORKS, pooled=False, seed=self.seed)

    def run(self) -> Iterator[Played | None]:
        net, readings = self.experiment.net, self.experiment.sample().x.ravel()
        yield None
        # `simulate` never forms the weights, so the watched networks are drawn apart.
        seeds = np.random.SeedSequence(self.seed).generate_state(len(WATCHED)).tolist()
        watched = [self._watch(net, *each) for each in zip(WATCHED, seeds, strict=True)]
        for each in watched:
            readings[each.number - 1] = each.activity[-1, 0]
        yield Played(self.t_m, readings, watched, mean_field(net, self.t_m))

    def _watch(self, net: RandomNetwork, number: int, seed: int) -> Watched:
        drawn = draw_network(net, seed)
        activity = [drawn.start]
        for _ in range(self.t_m):
            activity.append(drawn.step(activity[-1]))
        sizes = abs(drawn.weights)
        np.fill_diagonal(sizes, 0)  # a neuron's weight on itself has no line
        strongest = np.argsort(sizes, axis=None)[-LINKS:]
        links = np.unravel_index(strongest[sizes.flat[strongest] > 0], sizes.shape)
        excites = drawn.weights[links] > 0
        return Watched(number, np.transpose(links), excites, np.array(activity, np.float32))
