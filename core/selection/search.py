"""The search for the global maximum of the likelihood at every k.

The best network at each k supplies starts for its neighbours. A sweep goes up, adding a unit
(beside random starts), and comes down, deleting one (beside jogged copies of the best). Further
sweeps revisit only the neighbours of a k that improved. All this runs on a rough form of the
problem; the winners are then polished on the real one.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from . import starts
from .descent import Minima, descend, noise_variance
from .model import parameter_count
from .problem import Problem
from .space import join, split

SWEEPS = 4
NEWS = 1.5  # the gain in log-likelihood that is worth passing on to k ± 1
RACE_STEPS, RACE_TOLERANCE = 20, 0.03
POLISH_STEPS, POLISH_TOLERANCE = 300, 0.002
# The first damping, by how far a start is from a minimum.
POLISHED, NEAR, JOGGED, RANDOM = 1e-6, 1e-4, 1e-3, 1e-2
# Random starts per race, at most: from nothing, from earlier fits, and in a later sweep.
COLD, WARM, LATER = 10, 5, 3
FULL_EFFORT_SIZE = 1000  # rows × (d + 2); larger problems are dearer, and smoother
FEW_ROWS = 64  # below this, starts are cheap and local maxima are many
PILOT_ROWS = 8000  # larger samples are first searched on a part

Seed = tuple[int, ...]


class _Entry(NamedTuple):
    units: Array
    damping: float


def maximise(problem: Problem, top: int, earlier: list[Array], seed: Seed) -> list[Minima]:
    """The best networks with k = 0 … `top`. `earlier` holds fits to part of the rows, if any."""
    found = _explore(problem, top, earlier, seed)
    samples = np.arange(len(problem.target))
    # The target is centred, so the best constant is 0.
    fits = [Minima(found[0], np.vecdot(problem.target, problem.target), samples >= 0)]
    for theta in found[1:]:
        fit, smaller = _polish(problem, samples, theta), fits[-1]
        # The models are nested: the smaller fit is also a network of this size, with one a = 0.
        if len(worse := np.flatnonzero(fit.rss > smaller.rss)):
            linear, units = split(smaller.theta[worse], problem.space.d)
            spare = split(theta[worse], problem.space.d)[1][:, -1:]
            nested = join(np.pad(linear, ((0, 0), (0, 1))), np.hstack([units, spare]))
            for column, values in zip(fit, _polish(problem, worse, nested), strict=True):
                column[worse] = values
            np.minimum(fit.rss, smaller.rss, out=fit.rss)  # a tie can still differ by rounding
        fits.append(fit)
    return fits


def _polish(problem: Problem, samples: Array, theta: Array) -> Minima:
    return descend(
        problem, samples, theta[:, None], POLISHED, steps=POLISH_STEPS, tolerance=POLISH_TOLERANCE
    )


def _explore(problem: Problem, top: int, earlier: list[Array], seed: Seed) -> list[Array]:
    rough = problem.rough()
    if not earlier and rough.rows > PILOT_ROWS:
        rows = np.random.default_rng(seed).choice(rough.rows, rough.rows // 8, replace=False)
        earlier = _explore(rough.subsample(rows), top, [], (*seed, 1))
    return _Search(rough, top, earlier, seed).run()


class _Search:
    """The records at each k, for each sample, and which of them have yet to be built on."""

    def __init__(self, problem: Problem, top: int, earlier: list[Array], seed: Seed) -> None:
        self.problem, self.space = problem, problem.space
        self.top, self.earlier, self.seed = top, earlier, seed
        shape = (top + 2, len(problem.target))  # one k past the top, to come down from
        self.best = [np.zeros((shape[1], parameter_count(k, self.space.d))) for k in range(top + 2)]
        self.rss = np.full(shape, np.inf)
        self.to_grow, self.to_prune = np.zeros(shape, bool), np.zeros(shape, bool)
        self.to_grow[0] = True

    def run(self) -> list[Array]:
        for sweep in range(SWEEPS):
            for k in range(1, self.top + 1):
                self._go_up(k, sweep)
            self.to_grow[self.top] &= self._worth_overshooting()
            self._go_up(self.top + 1, sweep)
            for k in range(self.top, 0, -1):
                self._come_down(k, sweep)
        return self.best[:-1]

    def _worth_overshooting(self) -> Array | bool:
        """Whether one unit too many is cheap, or the top one explains more than noise would."""
        if self.top < 6:
            return self.top > 0
        below, rss = self.rss[self.top - 1 : self.top + 1]
        gain = (below - rss) / noise_variance(self.problem, rss)
        return np.asarray(gain > 1.5 * (self.space.d + 2) * np.log(self.problem.rows))

    def _random_starts(self, k: int, sweep: int) -> int:
        rows = self.problem.rows
        count = LATER if sweep else WARM if k < len(self.earlier) else COLD
        share = min(1, FULL_EFFORT_SIZE / (rows * (self.space.d + 2))) * (1 + (rows < FEW_ROWS))
        return max(min(round(count * share), 3 * k * k), int(count == COLD))

    def _go_up(self, k: int, sweep: int) -> None:
        if not len(samples := _take_flagged(self.to_grow[k - 1])):
            return
        rng, count = np.random.default_rng([*self.seed, sweep, k, 1]), self._random_starts(k, sweep)
        smaller = self.best[k - 1][samples]
        entries = [
            _Entry(starts.grown(self.problem, smaller, samples, 3 + count // 4, rng), NEAR),
            _Entry(starts.twinned(self.space, smaller, 3, rng), NEAR),
            _Entry(starts.fresh(self.space, self.best[k][samples], count, rng), RANDOM),
        ]
        if not sweep and k < len(self.earlier):
            entries.append(_Entry(split(self.earlier[k][samples, None], self.space.d)[1], NEAR))
        self._race(k, samples, entries)

    def _come_down(self, k: int, sweep: int) -> None:
        if not len(samples := _take_flagged(self.to_prune[k + 1])):
            return
        rng, count = np.random.default_rng([*self.seed, sweep, k, 2]), self._random_starts(k, sweep)
        entries = [
            _Entry(starts.pruned(self.space, self.best[k + 1][samples]), NEAR),
            _Entry(starts.jogged(self.space, self.best[k][samples], count, rng), JOGGED),
        ]
        self._race(k, samples, entries)

    def _race(self, k: int, samples: Array, entries: list[_Entry]) -> None:
        units = np.hstack([entry.units for entry in entries])
        record = self.rss[k, samples]
        winner = descend(
            self.problem,
            samples,
            join(np.zeros((*units.shape[:2], k + 1)), units),
            np.hstack([np.full(entry.units.shape[1], entry.damping) for entry in entries]),
            steps=RACE_STEPS,
            tolerance=RACE_TOLERANCE,
            to_beat=record,
        )
        gain = (record - winner.rss) / (2 * noise_variance(self.problem, winner.rss))
        better, news = gain > 0, samples[gain > NEWS]
        self.best[k][samples[better]] = winner.theta[better]
        self.rss[k, samples[better]] = winner.rss[better]
        self.to_grow[k, news] = self.to_prune[k, news] = True


def _take_flagged(flags: Array) -> Array:
    """The indices of the raised flags, which are lowered."""
    raised = np.flatnonzero(flags)
    flags[:] = False
    return raised
