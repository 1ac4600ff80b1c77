"""Maximum likelihood for every k, along a stack of growing samples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..limits import SEED, InputError
from ..threads import serial_blas
from . import limits
from .criteria import log_likelihood
from .model import parameter_count
from .problem import Problem
from .scaling import Scaling
from .search import maximise
from .space import Space


@dataclass(frozen=True, eq=False)
class Fits:
    """The fits of R samples at one size. Arrays are (R, number of k), in the order of `units`."""

    n: int
    units: range
    scaling: Scaling
    thetas: tuple[Array, ...]  # each (R, D), in standardised units
    rss: Array
    log_likelihood: Array
    converged: Array
    at_bound: Array


@dataclass(frozen=True)
class Estimator:
    """All that the fitting knows besides the data. `sigma` is None when it is estimated."""

    space: Space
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

    def _rows_needed(self, k: int) -> int:
        """Two more than the parameters, σ included."""
        return parameter_count(k, self.space.d) + (self.sigma is None) + 2

    def check_rows(self, n: int) -> None:
        k = max(self.min_units, min(1, self.max_units))
        if n < self._rows_needed(k):
            raise InputError(
                f"Too few rows: k = {k} with d = {self.space.d} needs at least "
                f"{self._rows_needed(k)}, and the sample has {n}."
            )

    def units(self, n: int) -> range:
        """The k compared on n rows. Estimating σ rules out those that leave it no residuals."""
        top = self.max_units
        while self.sigma is None and n < self._rows_needed(top):
            top -= 1
        return range(self.min_units, top + 1)

    def fit_along(self, columns: Array, y: Array, sizes: Sequence[int]) -> Iterator[Fits]:
        """Fit the first n rows of `columns` (R, d, rows) and `y` (R, rows), for each n in turn."""
        earlier: list[Array] = []  # in the data's units, since the scaling moves with n
        for n in sizes:
            units, sample = self.units(n), (columns[..., :n], y[..., :n])
            scaling = Scaling.of(*sample)
            problem = Problem(self.space, *scaling.standardise(*sample))
            starts = [scaling.to_standard_units(theta) for theta in earlier]
            with serial_blas():
                found = maximise(problem, units[-1], starts, (self.seed, n))
            earlier = [scaling.to_data_units(fit.theta) for fit in found]
            thetas, rss, converged = zip(*found[units.start :], strict=True)
            y_scale = scaling.y_scale[:, None]
            squares = np.column_stack(rss) * y_scale**2
            yield Fits(
                n,
                units,
                scaling,
                thetas,
                squares,
                log_likelihood(squares, n, self.sigma, y_scale),
                np.column_stack(converged),
                np.column_stack([self.space.touches_boundary(theta) for theta in thetas]),
            )
