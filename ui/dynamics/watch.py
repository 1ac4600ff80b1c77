"""One network as the page watches it: a glance under the visitor's hand, the whole run later."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

import core
from core.arrays import Array
from core.limits import InputError
from core.recurrent.dynamics import limits
from core.recurrent.dynamics.orbit import second_half
from ui import jobs
from ui.dynamics.fields import without_gain
from ui.jobs import calculate
from ui.labs.ensemble.settings import network_of

GLANCE_STEPS = 1000
LIVE_NEURONS = 128  # a glance at more would keep other visitors waiting
_SHOWN_STEPS = 60
# Points of the return map, each of which costs the browser. A closed curve needs the most.
_GLANCE_RETURNS, _RETURNS, _TORUS_RETURNS = 200, 600, 1200
_MOST_VALUES_TO_DOWNLOAD = 250_000


@dataclass(frozen=True)
class Watch:
    net: core.RandomNetwork
    steps: int
    seed: int

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "Watch":
        return cls(network_of(values), values["steps"], values["seed"])

    @property
    def is_small(self) -> bool:
        return self.net.n_neurons <= LIVE_NEURONS

    @property
    def fits(self) -> bool:
        return self.net.n_neurons <= limits.PAGE_N_NEURONS

    def check_neurons(self) -> None:
        if not self.fits:
            raise InputError(
                f"The views of a single network allow up to {limits.PAGE_N_NEURONS} neurons, not "
                f"{self.net.n_neurons:,}. Reduce N, or use Python. The phase diagram and the "
                "ensemble work at any N."
            )

    def check_size(self) -> None:
        self.check_neurons()
        limits.check_kept(self.steps, self.net.n_neurons, "N", limits.PAGE_VALUES_KEPT)

    def run(self) -> core.NetworkRun:
        return core.run_network(self.net, self.steps, self.seed)

    def first_steps(self) -> "Watch":
        """The start of the same run, short enough for a spreadsheet."""
        most = _MOST_VALUES_TO_DOWNLOAD // self.net.n_neurons
        return replace(self, steps=min(self.steps, most, 10_000))

    def trajectory(self) -> pd.DataFrame:
        return self.run().table()


@dataclass(frozen=True)
class Portrait:
    """All that the figures need of a run."""

    watch: Watch
    regime: core.Regime
    exponent: float
    exponent_error: float
    spectrum: core.Spectrum
    theory: core.LongRun
    last_states: Array
    last_means: Array


def portray(watch: Watch) -> Portrait:
    run = watch.run()
    returns = _TORUS_RETURNS if run.regime.name == "torus" else _RETURNS
    if watch.steps == GLANCE_STEPS:
        returns = _GLANCE_RETURNS
    return Portrait(
        watch,
        run.regime,
        run.exponent,
        run.exponent_error,
        run.spectrum,
        core.long_run(watch.net),
        run.x[-_SHOWN_STEPS - 1 :].astype(np.float32),
        second_half(run.x)[-returns:].mean(axis=1),
    )


@lru_cache(maxsize=64)  # a panel that waits for a job reruns often
def _glance(watch: Watch) -> Portrait:
    return calculate(portray, watch)


def portrait_job(watch: Watch) -> Iterator[Portrait]:
    yield portray(watch)


def loss_job(net: core.RandomNetwork, seed: int) -> Iterator[core.StabilityLoss | None]:
    yield core.stability_loss(net, seed)


def portrait_or_status(watch: Watch, *, dragging: bool) -> Portrait | str:
    """The whole run if it is ready, or else a glance, or else a line that says what is awaited."""
    watch.check_size()
    glance = replace(watch, steps=GLANCE_STEPS)
    if dragging or (watch.is_small and watch == glance):
        jobs.cancel("portrait")
        status = "Too large to follow the slider: release it to simulate."
    else:
        progress = jobs.follow("portrait", portrait_job, watch)
        if progress.items:
            return progress.items[0]
        status = progress.status("Simulating")
    return _glance(glance) if watch.is_small else status


def loss_or_status(watch: Watch, at_rest: Watch) -> core.StabilityLoss | str | None:
    """Where the fixed point loses stability. A drag of g leaves it as it is."""
    net = without_gain(watch.net)
    if net != without_gain(at_rest.net):
        jobs.cancel("loss")
        return "on release"
    progress = jobs.follow("loss", loss_job, net, watch.seed, long=not watch.is_small)
    return progress.items[0] if progress.items else "searching…"
