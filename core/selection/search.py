"""The search for the global maximum of the likelihood at every k.

One search climbs from k = 0, adding a unit to its best network so far, and then comes down,
deleting one. Searches share nothing, so when several end at the same maximum, that is evidence.
They are repeated until enough agree at each k where the choice is close. Then their best networks
are pooled, and swept up and down in the same way until none improves. Last, each is polished.
"""

import math
from bisect import bisect, insort
from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator as Random

from ..arrays import Array
from . import starts
from .criteria import log_likelihood, penalty_values
from .descent import Effort, Fit, race
from .problem import Problem, grain, thinned
from .space import join, split

RACE = Effort(damping=5e-4, steps=40, tolerance=0.02)
LONG_RACE = RACE._replace(steps=80)  # for starts that are far from any maximum
POLISH = Effort(damping=1e-6, steps=300, tolerance=0.002)
SAME = 0.2  # in log-likelihood: two searches that end this close agree
CLOSE = 0.6  # of a unit's price: after one search, a k this near the leader is a rival
AGREEMENT, RIVAL_AGREEMENT = 2, 4  # searches that must agree at the leading k, and at a rival
WORK = 400_000  # rounds × rows × (d + 2), where the search gives up…
FEWEST_ROUNDS, MOST_ROUNDS = 2, 48  # …though never outside these
SIDEWAYS = 36  # starts at each k of a pooled sweep, times the crowding of its maxima
LARGE = 200  # rows, times d + 2: a larger problem gets few starts, the first from a part of it


class Referee:
    """BIC's scores, which steer the effort whatever penalty makes the choice in the end."""

    def __init__(self, n: int, d: int, units: range, sigma: float | None) -> None:
        self.n, self.units, self.sigma = n, units, sigma
        self.penalties = penalty_values("BIC", n, range(units.stop), d, sigma is not None)
        self.price = (d + 2) / 2 * math.log(n)  # of one more unit

    def gaps(self, fits: Sequence[Fit]) -> tuple[int, Array]:
        """The leading k, and how far each score is behind it."""
        rss = np.array([fit.rss for fit in fits[: self.units.stop]])
        scores = log_likelihood(rss, self.n, self.sigma, 1.0) - self.penalties
        leader = self.units.start + int(scores[self.units.start :].argmax())
        return leader, scores[leader] - scores

    def rss_to_gain(self, rss: float, gain: float) -> float:
        """The RSS whose log-likelihood is `gain` above that of `rss`."""
        if self.sigma is None:
            return rss * math.exp(-2 * gain / self.n)
        return rss - 2 * self.sigma**2 * gain


class Maxima(NamedTuple):
    """For k = 0, 1, …: the best network, and how many of the searches at that k reached it."""

    fits: list[Fit]
    agreed: list[int]
    searches: list[int]


def maximise(
    problem: Problem, rough: Problem, referee: Referee, hints: list[Array], rng: Random
) -> Generator[None, None, Maxima]:
    """Search on `rough` and polish on `problem`. The first search also starts from `hints`."""
    top = referee.units[-1]
    best = yield from _search(rough, top, hints, rng)
    ends = [[fit.rss] for fit in best]  # by k, where each search ended, in order
    rounds = min(max(WORK // (rough.rows * (rough.d + 2)), FEWEST_ROUNDS), MOST_ROUNDS)
    for rounds_left in range(rounds, 0, -1):
        leader, unsettled = _unsettled(rough, referee, best, ends)
        if unsettled and rounds_left > 1:
            found = yield from _search(rough, max(unsettled) + 1, [], rng)
            for k, fit in enumerate(found[: top + 1]):
                insort(ends[k], fit.rss)
                best[k] = fit if fit.rss < best[k].rss else best[k]
        else:
            before, best = best, (yield from _pool(rough, best, leader, rounds, rng))
            if all(old.rss <= _same_rss(rough, new) for new, old in zip(best, before, strict=True)):
                break
    fits = yield from _polish(problem, best)
    return Maxima(fits, _agreed(rough, best, ends), [len(by_search) for by_search in ends])


def escaped(
    widest: Problem, fits: list[Fit], at_bound: list[bool], referee: Referee
) -> Generator[None, None, Array | None]:
    """A fit that, let loose in the widest set, shows that the boundary was deciding the choice.

    A smaller network shows it by taking the lead. Any other must gain a unit's price on the
    leader, since a spare unit always gains a little by sharpening on noise.
    """
    leader, gaps = referee.gaps(fits)
    for k in range(max(referee.units.start, 1), min(leader + 3, len(fits))):
        if at_bound[k]:
            needed = referee.rss_to_gain(fits[k].rss, gaps[k] + referee.price * (k >= leader))
            loose = yield from race(widest, np.array([fits[k].theta]), POLISH, needed)
            if loose.rss < needed:
                return loose.theta
    return None


def _same_rss(problem: Problem, best: Fit) -> float:
    """The highest RSS that counts as the same maximum."""
    return best.rss + SAME * grain(problem, best.rss)


def _agreed(problem: Problem, best: list[Fit], ends: list[list[float]]) -> list[int]:
    """A maximum that only the pooled networks led to has been reached once."""
    return [
        max(1, bisect(by_search, _same_rss(problem, fit)))
        for fit, by_search in zip(best, ends, strict=True)
    ]


def _unsettled(
    problem: Problem, referee: Referee, best: list[Fit], ends: list[list[float]]
) -> tuple[int, list[int]]:
    """The leading k, and each k at which a better maximum may exist and would matter.

    The more searches a k has had, the less it can still hope to gain.
    """
    (leader, gaps), agreed = referee.gaps(best), _agreed(problem, best, ends)
    hopes = {k: CLOSE * referee.price / math.sqrt(len(ends[k])) for k in referee.units}
    needed = {k: RIVAL_AGREEMENT for k, hope in hopes.items() if gaps[k] < hope}
    needed[leader] = AGREEMENT
    return leader, [k for k, count in needed.items() if k and agreed[k] < count]


def _search(
    problem: Problem, reach: int, hints: list[Array], rng: Random
) -> Generator[None, None, list[Fit]]:
    """One independent search, for k = 0 … `reach`."""
    if _is_large(problem) and not hints:
        hints = [fit.theta for fit in (yield from _search(thinned(problem, rng), reach, [], rng))]
    sideways = 0 if _is_large(problem) else 1
    return (yield from _sweep(problem, [_constant(problem)], reach, sideways, hints, rng))


def _pool(
    problem: Problem, best: list[Fit], leader: int, rounds: int, rng: Random
) -> Generator[None, None, list[Fit]]:
    """Build on the best networks of all the searches."""
    top = len(best) - 1
    # Local maxima crowd with many inputs and few rows, and among the gentler logistic units.
    crowding = (problem.d + 1) / math.sqrt(problem.n) / problem.gain**2
    sideways = min(max(round(SIDEWAYS * crowding), 2), rounds - FEWEST_ROUNDS)
    reach = top + (top < leader + 3)  # a top that may matter is also reached from above
    if _is_large(problem):
        reach = min(top, leader + (2 if 2 * rounds > MOST_ROUNDS else 1))
    return (yield from _sweep(problem, best, reach, sideways, [], rng))[: top + 1]


def _sweep(
    problem: Problem, known: list[Fit], reach: int, sideways: int, hints: list[Array], rng: Random
) -> Generator[None, None, list[Fit]]:
    """The best networks after going up to k = `reach` and down again, from those `known`."""
    fits = known + [Fit(np.empty(0), np.inf, False)] * (reach + 1 - len(known))

    def improve(k: int, candidates: Array, effort: Effort = RACE) -> Generator[None, None, None]:
        fit = yield from race(problem, candidates, effort, fits[k].rss)
        if fit.rss < fits[k].rss:
            fits[k] = fit

    def is_idle(k: int) -> bool:
        """On a large problem, what follows a unit that only fitted noise is not worth a race."""
        if k < 2 or not _is_large(problem):
            return False
        return fits[k - 2].rss < fits[k - 1].rss * math.pow(problem.n, (problem.d + 2) / problem.n)

    for k in range(1, reach + 1):
        candidates = starts.upward(problem, fits[k - 1].theta, 1 if _is_large(problem) else 3, rng)
        if k < len(hints) and is_idle(k):
            candidates = np.vstack([candidates[0], hints[k]])
        elif k < len(hints):  # first, to set the pace, and in place of the random start
            candidates = np.vstack([hints[k], candidates[:-1]])
        yield from improve(k, candidates)
    for k in range(min(reach, len(fits) - 2), 0, -1):
        is_new = k + 1 >= len(known) or fits[k + 1] is not known[k + 1]
        if is_new and not (is_idle(k + 1) and is_idle(k + 2)):
            yield from improve(k, starts.downward(problem, fits[k + 1].theta))
        if sideways and k > 1:
            yield from improve(k, starts.sideways(problem, fits[k].theta, sideways, rng), LONG_RACE)
    return fits


def _is_large(problem: Problem) -> bool:
    return problem.rows > LARGE * (problem.d + 2)


def _constant(problem: Problem) -> Fit:
    """y is standardised, so the best constant is 0."""
    return Fit(np.zeros(1), float(problem.n), True)


def _polish(problem: Problem, rough: list[Fit]) -> Generator[None, None, list[Fit]]:
    fits = [_constant(problem)]
    for start in rough[1:]:
        fit, smaller = (yield from race(problem, np.array([start.theta]), POLISH)), fits[-1]
        if fit.rss > smaller.rss:
            # The models are nested: the smaller fit is also a network of this size, with one a = 0.
            linear, units = split(smaller.theta, problem.d)
            spare = split(fit.theta, problem.d)[1][-1:]
            nested = join(np.append(linear, 0), np.vstack([units, spare]))
            fit = yield from race(problem, np.array([nested]), POLISH)
        fits.append(fit._replace(rss=min(fit.rss, smaller.rss)))  # a tie can differ by rounding
    return fits
