"""The search for the global maximum of the likelihood at every k.

The best network at each k supplies starts for its neighbours. A sweep goes up, adding a unit
(beside random starts), and comes down, deleting one (beside jogged copies of the best). Further
sweeps revisit the neighbours of a k that improved, and the k where the choice is decided. All
this runs on a rough form of the problem; the winners are then polished on the real one.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from . import starts
from .descent import Minima, descend, noise_variance
from .model import parameter_count
from .problem import Problem
from .space import join, split

SWEEPS = 8
# The gain in log-likelihood that is worth passing on to k ± 1: near the choice, and well past it.
NEWS, NEWS_IN_NOISE = 1.0, 4.0
RACE_STEPS, RACE_TOLERANCE = 30, 0.03
POLISH_STEPS, POLISH_TOLERANCE = 300, 0.002
# The first damping, by how far a start is from a minimum.
POLISHED, NEAR, JOGGED, RANDOM = 1e-6, 5e-4, 1e-3, 1e-2
RANDOM_STARTS = 9  # per race
# Fruitless retries before giving up: with earlier fits, without, and on a tangled problem.
WARM_RETRIES, COLD_RETRIES, TANGLED_RETRIES = 1, 2, 4
TANGLED_ROWS = 80  # times d + 2: below this, units in many directions hide one another
FULL_EFFORT_SIZE = 2000  # rows × (d + 2); larger problems are dearer, and smoother
FEW_ROWS = 13  # times d + 2: below this, starts are cheap and local maxima are many
MANY_UNITS = 4  # from here on, one sweep often ends at a local maximum
PILOT_ROWS = 8000  # larger samples are first searched on a part

Seed = tuple[int, ...]


class _Entry(NamedTuple):
    units: Array
    damping: float


_Proposer = Callable[[int, Array, int, Generator], list[_Entry]]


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
        self.few_rows = problem.rows < FEW_ROWS * (self.space.d + 2)
        # Logistic units are gentler for their parameters: longer valleys, and more near ties.
        self.care = 2 if self.space.activation == "logistic" else 1
        shape = (top + 2, len(problem.target))  # one k past the top, to come down from
        self.best = [np.zeros((shape[1], parameter_count(k, self.space.d))) for k in range(top + 2)]
        self.rss = np.full(shape, np.inf)
        self.to_grow, self.to_prune = np.zeros(shape, bool), np.zeros(shape, bool)
        self.to_grow[0] = True
        self.improved = np.zeros(shape, int)  # the last sweep to raise the record

    def run(self) -> list[Array]:
        top = self.top
        for sweep in range(SWEEPS):
            for k in range(1, top + 1):
                self._visit(self._go_up, self.to_grow[k - 1], k, sweep)
            if top >= 6:  # one unit too many is now dear: go on only if the top one was needed
                self.to_grow[top] &= self._clear_units(top) == top
            self._visit(self._go_up, self.to_grow[top], top + 1, sweep)
            for k in range(top, 0, -1):
                self._visit(self._come_down, self.to_prune[k + 1], k, sweep)
            self._flag_retries(sweep)
        return self.best[:-1]

    def _clear_units(self, top: int) -> Array:
        """For each sample, the last k up to `top` that explains clearly more than noise would.

        This only steers the effort. The choice of k comes later, from the criterion.
        """
        rows, per_unit = self.problem.rows, self.space.d + 2
        k, rss = np.arange(2, top + 1)[:, None], self.rss[1 : top + 1]
        # A unit free to search absorbs more noise than its parameters count for.
        fall = (rss[:-1] - rss[1:]) * np.maximum(rows - 1.5 * k * per_unit, 1)
        clear = fall > 0.8 * per_unit * np.log(rows) * rss[1:]
        return np.asarray((clear * k).max(axis=0, initial=1))

    def _flag_retries(self, sweep: int) -> None:
        """Search again where local maxima abound and a miss would change the choice."""
        clear = self._clear_units(self.top)
        patience = (WARM_RETRIES if self.earlier else COLD_RETRIES) + (clear >= MANY_UNITS)
        if self.space.d > 2 and self.problem.rows < TANGLED_ROWS * (self.space.d + 2):
            patience[:] = TANGLED_RETRIES
        for k in range(2, self.top + 1):
            fruitless = sweep - self.improved[k]
            again = (k >= MANY_UNITS) & (k <= clear + 1) & (fruitless < patience)
            if self.few_rows:  # too few to tell which units are real
                again |= (k <= clear + 3) & (fruitless < 1)
            self.to_grow[k - 1] |= again
            self.to_prune[k + 1] |= again & np.isfinite(self.rss[k + 1])

    def _visit(self, propose: _Proposer, flags: Array, k: int, sweep: int) -> None:
        """Race at k for the flagged samples, and lower their flags."""
        if not flags.any():
            return
        rows, cold = self.problem.rows, k >= len(self.earlier)
        share = min(1, FULL_EFFORT_SIZE / (rows * (self.space.d + 2)))
        if self.few_rows:
            share *= 4 if cold and self.space.d > 2 else 2
        count = round(share * self.care * RANDOM_STARTS)
        count = min(max(count, int(cold)), 3 * k * k)
        # Far past the last clear unit only noise is left, and many fits do about as well.
        idle = (k > self._clear_units(k - 1) + 2) & (not self.few_rows) & (count > 2)
        for group, random_starts in (flags & ~idle, count), (flags & idle, 2):
            if len(samples := np.flatnonzero(group)):
                rng = np.random.default_rng([*self.seed, sweep, k, propose == self._go_up])
                entries = propose(k, samples, random_starts, rng)
                if not cold and np.isinf(self.rss[k, samples[0]]):
                    units = split(self.earlier[k][samples, None], self.space.d)[1]
                    entries.append(_Entry(units, NEAR))
                self._race(k, samples, entries, sweep)
        flags[:] = False

    def _go_up(self, k: int, samples: Array, count: int, rng: Generator) -> list[_Entry]:
        smaller, regions = self.best[k - 1][samples], 3 + max(count // 4, min(self.space.d - 1, 3))
        return [
            _Entry(starts.grown(self.problem, smaller, samples, regions, rng), NEAR),
            _Entry(starts.twinned(self.space, smaller, 3, rng), NEAR),
            _Entry(starts.fresh(self.space, self.best[k][samples], count, rng), RANDOM),
        ]

    def _come_down(self, k: int, samples: Array, count: int, rng: Generator) -> list[_Entry]:
        return [
            _Entry(starts.pruned(self.space, self.best[k + 1][samples]), NEAR),
            _Entry(starts.jogged(self.space, self.best[k][samples], count, rng), JOGGED),
        ]

    def _race(self, k: int, samples: Array, entries: list[_Entry], sweep: int) -> None:
        units = np.hstack([entry.units for entry in entries])
        record = self.rss[k, samples]
        winner = descend(
            self.problem,
            samples,
            join(np.zeros((*units.shape[:2], k + 1)), units),
            np.hstack([np.full(entry.units.shape[1], entry.damping) for entry in entries]),
            steps=RACE_STEPS * self.care,
            tolerance=RACE_TOLERANCE / self.care**2,
            to_beat=record,
        )
        gain = (record - winner.rss) / (2 * noise_variance(self.problem, winner.rss))
        in_noise = k > self._clear_units(k - 1)[samples] + 1
        better, news = gain > 0, samples[gain > np.where(in_noise, NEWS_IN_NOISE, NEWS)]
        self.best[k][samples[better]] = winner.theta[better]
        self.rss[k, samples[better]] = winner.rss[better]
        self.improved[k, samples[gain > 0.1]] = sweep
        self.to_grow[k, news] = self.to_prune[k, news] = True
