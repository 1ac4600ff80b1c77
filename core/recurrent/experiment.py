"""The arguments of one `simulate`, with what they cost, and a way to run them in short steps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..limits import InputError
from . import limits, rarity
from .ensemble import Plan, Sample, run_block, simulate
from .network import RandomNetwork
from .summary import Counter, Summary
from .theory import mean_field

BRIEF_OPERATIONS = 2_000_000_000  # a little over the published protocol: a fifth of a second


@dataclass(frozen=True)
class Experiment:
    net: RandomNetwork
    t_m: int
    networks: int
    pooled: bool
    seed: int

    @property
    def read(self) -> int:
        """The neurons read in each network."""
        return self.net.n_neurons if self.pooled else 1

    @property
    def plan(self) -> Plan:
        return Plan(self.net.n_neurons, self.t_m)

    @property
    def operations(self) -> int:
        return self.plan.operations(self.networks) + 200 * self.networks * self.read

    def sample(self) -> Sample:
        return simulate(self.net, self.t_m, self.networks, self.pooled, self.seed)

    def run(self) -> Iterator[Summary | None]:
        """Yield after each block: now and then the networks so far, and at the end all of them."""
        counter, tallies = Counter(mean_field(self.net, self.t_m), self.t_m), []
        blocks = self.plan.blocks(self.networks)
        blocks_per_summary = 1 + blocks * BRIEF_OPERATIONS // self.operations
        for block in range(blocks):
            readings, tally = run_block(
                self.net, [self.t_m], self.networks, self.read, self.seed, block
            )
            counter.add(Sample.of(self.net, self.t_m, readings[self.t_m]))
            tallies.append(tally)
            if block + 1 < blocks and (block + 1) % blocks_per_summary:
                yield None
            else:
                so_far = min((block + 1) * self.plan.block, self.networks)
                yield counter.summary(rarity.straggles(np.array(tallies), so_far)[-1])

    def check_size(self) -> None:
        """Refuse what is too much for a shared server."""
        excess = max(
            self.operations / limits.PAGE_OPERATIONS,
            self.plan.rows * self.net.n_neurons / limits.PAGE_DRAWS_PER_NETWORK,
        )
        if excess > 1:
            raise InputError(
                f"{self.networks:,} networks of {self.net.n_neurons:,} neurons for {self.t_m} "
                f"steps is {excess:,.1f} times the work that a shared server allows. Reduce the "
                "number of networks, N or t_m, or use Python."
            )

    def first_networks(self, most_values: int) -> Self:
        """The same experiment, cut to the networks that a fraction of a second can simulate."""
        share = min(BRIEF_OPERATIONS / self.operations, 1)
        networks = min(int(share * self.networks), most_values // self.read)
        return replace(self, networks=max(networks, 2))

    def more_networks(self) -> int:
        """Twenty times the networks, or as many more as a shared server allows."""
        wanted = replace(self, networks=min(20 * self.networks, int(limits.PAGE_NETWORKS.high)))
        allowed = 0.9 * wanted.networks * limits.PAGE_OPERATIONS / wanted.operations
        return max(min(wanted.networks, int(float(f"{allowed:.2g}"))), self.networks)
