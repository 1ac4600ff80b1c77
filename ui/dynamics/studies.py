"""The slower panels' jobs, each sized for a shared server, and the Python that repeats them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

import core
from core.arrays import Array
from core.limits import SEED
from core.recurrent import draws
from core.recurrent.ensemble import Plan
from core.recurrent.limits import NETWORK
from ui import jobs
from ui.dynamics.fields import reach, without_gain
from ui.dynamics.watch import Watch

GAINS = 200
SWEPT_NETWORKS = 5
DISTANCE_STEPS = 120
SETTLING_STEPS = 60
SIZES = (5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)

_BINS = 180
_DIAGRAM_SHAPE = (121, 161)
_SECTION_GAINS = 97
_GAP_NEURONS = 500_000
_GAP_OPERATIONS = 2_000_000_000
_FEWEST_NETWORKS = 12


def top_gain(net: core.RandomNetwork) -> float:
    return reach(net.g, usual=12, most=NETWORK["g"].high)


def _top_threshold(net: core.RandomNetwork) -> float:
    return reach(net.theta_bar, usual=1, most=NETWORK["theta_bar"].high)


def seeds_from(seed: int) -> list[int]:
    """This network's seed, then those of the networks shown beside it."""
    return [(seed + offset) % (int(SEED.high) + 1) for offset in range(SWEPT_NETWORKS)]


def diagram_job(net: core.RandomNetwork, gain: float, theta: float) -> Iterator[core.PhaseDiagram]:
    columns, rows = _DIAGRAM_SHAPE
    yield core.phase_diagram(net, np.linspace(0, gain, columns), np.linspace(-theta, theta, rows))


def follow_diagram(net: core.RandomNetwork) -> jobs.Progress[core.PhaseDiagram]:
    plane = replace(without_gain(net), theta_bar=0, n_neurons=2)  # one job serves every point
    return jobs.follow("phases", diagram_job, plane, top_gain(net), _top_threshold(net))


@dataclass(frozen=True)
class Section:
    """The mean field along the gain, at one θ̄."""

    transition: core.Transition
    gains: Array
    means: Array


def section_job(net: core.RandomNetwork, top: float) -> Iterator[Section]:
    gains = np.linspace(0, top, _SECTION_GAINS)
    yield Section(core.transition(net), gains, core.long_run_means(net, gains))


@dataclass(frozen=True)
class Swept:
    """One network's sweep. `visits` counts its mean activity by level (rows) and gain."""

    seed: int
    gains: Array
    exponents: Array
    levels: Array
    visits: Array
    log_radius: Array  # the mean field's, NaN where it has no single steady state


def sweep_job(net: core.RandomNetwork, top: float, seed: int) -> Iterator[Swept]:
    gains = np.linspace(top / GAINS, top, GAINS)
    radii = np.array([core.long_run(replace(net, g=g)).radius for g in gains], dtype=np.float64)
    log_radius = np.log(radii, out=np.full(GAINS, np.nan), where=radii > 0)
    for each in seeds_from(seed):
        sweep = core.sweep_gains(net, gains, seed=each)
        means = sweep.mean_activity
        edges = np.linspace(means.min() - 0.01, means.max() + 0.01, _BINS + 1)
        visits = np.array([np.histogram(row, edges)[0] for row in means], dtype=np.uint16).T
        yield Swept(each, gains, sweep.exponents, (edges[1:] + edges[:-1]) / 2, visits, log_radius)


def distance_job(net: core.RandomNetwork, seed: int) -> Iterator[tuple[Array, list[Array]]]:
    simulated = [core.separation(net, DISTANCE_STEPS, seed=each) for each in seeds_from(seed)]
    yield core.mean_field_separation(net, DISTANCE_STEPS), simulated


def settling_networks(net: core.RandomNetwork) -> int:
    return min(max(30_000 // net.n_neurons, 6), 2000)


def settling_job(net: core.RandomNetwork, seed: int) -> Iterator[core.Settling]:
    with draws.single_use():
        yield core.settling(net, SETTLING_STEPS, settling_networks(net), seed)


def gap_networks(t_m: int) -> dict[int, int]:
    """How many networks of each size to simulate: about the same precision at every N."""
    counts = {}
    for size in SIZES:
        wanted = _GAP_NEURONS // size
        share = min(_GAP_OPERATIONS / Plan(size, t_m).operations(wanted), 1)
        counts[size] = max(int(share * wanted), _FEWEST_NETWORKS)
    return counts


def gap_job(net: core.RandomNetwork, t_m: int, seed: int) -> Iterator[dict[str, float]]:
    for size, networks in gap_networks(t_m).items():
        with draws.single_use():
            gap = core.mean_field_gap(replace(net, n_neurons=size), t_m, networks, seed)
        yield {"N": size, "networks": networks} | gap


def code(watch: Watch, t_m: int) -> str:
    """The Python that gives the numbers on screen, for the panels that these settings allow."""
    net, seed, top = watch.net, watch.seed, top_gain(watch.net)
    single = f"""
run = core.run_network(net, steps={watch.steps}, seed={seed})
print(run.regime, run.exponent, run.exponent_error, run.spectrum.radius)
print(core.stability_loss(net, seed={seed}))
distance = core.separation(net, steps={DISTANCE_STEPS}, seed={seed})
sweep = core.sweep_gains(net, np.linspace({top / GAINS:g}, {top:g}, {GAINS}), seed={seed})
"""
    return f"""from dataclasses import replace
import numpy as np

net = core.{net!r}
print(core.long_run(net), core.transition(net))
{single if watch.fits else ""}
settling = core.settling(net, steps={SETTLING_STEPS}, networks={settling_networks(net)}, seed={seed})
networks = {gap_networks(t_m)}
gaps = [core.mean_field_gap(replace(net, n_neurons=n), {t_m}, networks[n], seed={seed}) for n in networks]
"""  # noqa: E501
