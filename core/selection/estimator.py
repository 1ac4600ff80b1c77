"""Maximum likelihood for every k, on one sample."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..limits import SEED, InputError
from . import limits
from .criteria import log_likelihood
from .model import parameter_count
from .problem import condensed, problem_of
from .scaling import Scaling
from .search import Referee, escaped, maximise
from .space import Space


class Columns(NamedTuple):
    """One value for each k."""

    rss: Array
    log_likelihood: Array
    converged: Array
    at_bound: Array
    agreed: Array
    searches: Array


class Fits(NamedTuple):
    n: int
    space: Space
    scaling: Scaling
    thetas: dict[int, Array]  # by k, in standardised units
    columns: Columns


def rows_needed(k: int, d: int, sigma: float | None) -> int:
    """Two more than the parameters, σ included."""
    return parameter_count(k, d) + (sigma is None) + 2


@dataclass(frozen=True)
class Estimator:
    """All that the fitting knows besides the data. `sigma` is None when it is estimated."""

    spaces: tuple[Space, ...]  # a later one is used only if the one before decides the choice
    min_units: int
    max_units: int
    sigma: float | None
    seed: int

    def __post_init__(self) -> None:
        for name, allowed in (
            ("min_units", limits.UNITS),
            ("max_units", limits.UNITS),
            ("seed", SEED),
        ):
            object.__setattr__(self, name, allowed.check_int(name, getattr(self, name)))
        if self.min_units > self.max_units:
            raise InputError(
                f"min_units must be at most max_units ({self.max_units}), not {self.min_units}."
            )
        if self.sigma is not None:
            limits.SIGMA.check("sigma", self.sigma)

    @property
    def d(self) -> int:
        return self.spaces[0].d

    def _rows_needed(self, k: int) -> int:
        return rows_needed(k, self.d, self.sigma)

    def check_rows(self, n: int) -> None:
        k = max(self.min_units, min(1, self.max_units))
        if n < self._rows_needed(k):
            raise InputError(
                f"Too few rows: k = {k} with d = {self.d} needs at least "
                f"{self._rows_needed(k)}, and the sample has {n}."
            )

    def units(self, n: int) -> range:
        """The k compared on n rows. Estimating σ rules out those that leave it no residuals."""
        top = self.max_units
        while self.sigma is None and n < self._rows_needed(top):
            top -= 1
        return range(self.min_units, top + 1)

    def fit(self, columns: Array, y: Array) -> Generator[None, None, Fits]:
        """Fit each k to `columns` (d, n) and `y`, pausing after each short piece of work."""
        n, units, scaling = len(y), self.units(len(y)), Scaling.of(columns, y)
        sample = scaling.standardise(columns, y)
        sigma = None if self.sigma is None else float(self.sigma / scaling.y_scale)
        referee, rng = Referee(n, self.d, units, sigma), np.random.default_rng([self.seed, n])
        least_variance = max(min(sigma or 0.0, 1.0) ** 2, limits.SMALLEST_VARIANCE)
        space, widest = self.spaces[0], self.spaces[-1]
        hints: list[Array] = []
        while True:
            problem = problem_of(space, *sample, least_variance)
            found = yield from maximise(problem, condensed(problem, *sample), referee, hints, rng)
            at_bound = [space.touches_boundary(fit.theta) for fit in found.fits]
            if space is widest:
                break
            problem = problem._replace(bound=widest.bound, eta=float(widest.eta))
            loose = yield from escaped(problem, found.fits, at_bound, referee)
            if loose is None:
                break
            wider = self.spaces[self.spaces.index(space) + 1 :]
            space = next((each for each in wider if not each.touches_boundary(loose)), widest)
            hints = [loose if len(fit.theta) == len(loose) else fit.theta for fit in found.fits]
        thetas, standard_rss, converged = zip(*found.fits[units.start :], strict=True)
        rss = np.array(standard_rss) * scaling.y_scale**2
        likelihood = log_likelihood(rss, n, self.sigma, scaling.y_scale)
        rest = (np.array(by_k[units.start :]) for by_k in (at_bound, found.agreed, found.searches))
        table = Columns(rss, likelihood, np.array(converged), *rest)
        return Fits(n, space, scaling, dict(zip(units, thetas, strict=True)), table)
