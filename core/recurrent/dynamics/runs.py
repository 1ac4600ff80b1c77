"""Runs of one network: at its own gain, or at many gains."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...arrays import Array
from ...limits import Range
from ...progress import progress_bar
from ...results import Result
from ...threads import map_on_cores, serial_blas
from ..network import RandomNetwork
from . import limits
from .drawn import DrawnNetwork, Network, draw_network
from .grids import grid
from .orbit import Orbit, exponent_of, follow, second_half
from .regime import Regime, name_regime
from .stability import Spectrum, spectrum_near


@dataclass(frozen=True, eq=False, repr=False)
class NetworkRun(Result):
    """`x` has a row per time, from 0. The exponent is per step, over the run's second half."""

    drawn: DrawnNetwork
    x: Array
    exponent: float
    exponent_error: float
    regime: Regime

    @cached_property
    def spectrum(self) -> Spectrum:
        """The Jacobian's eigenvalues at a fixed point, or if none is found at the last step."""
        states = self.x[-1:] if self.regime.period == 1 else second_half(self.x)
        return spectrum_near(self.drawn, states)

    def autocorrelation(self, lags: int = 30) -> Array:
        """The mean of x_i(t) x_i(t + τ) over neurons and the second half, for τ = 0, …, lags."""
        late = second_half(self.x)
        lags = Range(1, len(late) // 2, whole=True).check_int("lags", lags)
        now = late[:-lags]
        with serial_blas():
            products = [np.vdot(now, late[lag : lag + len(now)]) for lag in range(lags + 1)]
        return np.array(products) / now.size

    def table(self) -> pd.DataFrame:
        """The trajectory: t, the mean activity, and a column per neuron."""
        table = pd.DataFrame(self.x).add_prefix("x_")
        table.insert(0, "mean", self.x.mean(axis=1))
        return table.rename_axis("t").reset_index()

    def to_frame(self) -> pd.DataFrame:
        """The same as `table()`."""
        return self.table()

    def _headline(self) -> str:
        return f"{self.regime}, with exponent {self.exponent:.3g} ± {self.exponent_error:.2g}"

    def _overview(self) -> pd.DataFrame:
        return self.table().set_index("t").iloc[:, :5]


@dataclass(frozen=True, eq=False, repr=False)
class GainSweep(Result):
    """What `run_network` finds at each gain. `mean_activity` has a row of last steps for each."""

    gains: Array
    exponents: Array
    errors: Array
    mean_activity: Array
    regimes: tuple[Regime, ...]
    drawn_from: RandomNetwork | None = None  # as in a DrawnNetwork

    @classmethod
    def joined(cls, parts: Sequence[GainSweep]) -> GainSweep:
        """One sweep from several of the same network and `steps`."""
        arrays = ((part.gains, part.exponents, part.errors, part.mean_activity) for part in parts)
        gains, exponents, errors, means = map(np.concatenate, zip(*arrays, strict=True))
        regimes = sum((part.regimes for part in parts), ())
        return cls(gains, exponents, errors, means, regimes, parts[0].drawn_from)

    def table(self) -> pd.DataFrame:
        """A row per gain: the exponent, its error and the regime."""
        regimes = list(map(str, self.regimes))
        columns = {"exponent": self.exponents, "error": self.errors, "regime": regimes}
        return pd.DataFrame({"g": self.gains} | columns)

    def to_frame(self) -> pd.DataFrame:
        """The same as `table()`."""
        return self.table()

    def _headline(self) -> str:
        return f"one network at {len(self.gains):,} gains"


def run_network(net: Network, steps: int = 2000, seed: int = 0) -> NetworkRun:
    """Run one network from its start. A longer run extends a shorter one exactly.

    >>> print(core.run_network(core.RandomNetwork(g=5), seed=1).regime)
    cycle of period 2
    """
    steps, drawn = limits.STEPS.check_int("steps", steps), draw_network(net, seed)
    limits.check_kept(steps, drawn.net.n_neurons, "n_neurons")
    orbit = follow(drawn, drawn.net.g, steps, kept=steps + 1)
    with serial_blas():
        return NetworkRun(drawn, orbit.x, *_measure(orbit))


def lyapunov_exponent(net: Network, *, steps: int = 2000, seed: int = 0) -> float:
    """The largest Lyapunov exponent of one network; −∞ if a step erases every difference.

    >>> core.lyapunov_exponent(core.RandomNetwork(g=2), steps=500, seed=1) < 0
    True
    """
    steps, drawn = limits.STEPS.check_int("steps", steps), draw_network(net, seed)
    with serial_blas():
        return float(exponent_of(follow(drawn, drawn.net.g, steps, kept=0).log_growth)[0])


def sweep_gains(
    net: Network,
    gains: ArrayLike,
    steps: int = 1000,
    seed: int = 0,
    *,
    longest: int | None = None,
    progress: bool = False,
) -> GainSweep:
    """Run one network at each of `gains`, always from the same start, exactly as `run_network`.

    Chaos can be a transient. Given `longest`, a run that has not ended on a fixed point, a cycle
    or a torus after `steps` steps is extended to that many.

    >>> core.sweep_gains(core.RandomNetwork(), [2, 5], seed=1).to_frame()["regime"].tolist()
    ['fixed point', 'cycle of period 2']
    """
    gains, steps = grid("gains", gains, "g"), limits.STEPS.check_int("steps", steps)
    longer = Range(steps, limits.STEPS.high, whole=True)
    lengths = sorted({steps, longer.check_int("longest", steps if longest is None else longest)})
    limits.check_kept(steps, len(gains), "the number of gains")
    drawn = draw_network(net, seed)

    def run_at(g: float) -> tuple[float, float, Regime, Array]:
        for length in lengths:
            kept = min(length - length // 2, limits.MAX_VALUES_KEPT // drawn.net.n_neurons)
            orbit = follow(drawn, g, length, kept)
            exponent, error, regime = _measure(orbit)
            if regime.is_final:
                break
        return exponent, error, regime, second_half(orbit.mean_activity[-steps:]).copy()

    with progress_bar(progress, len(gains), "gains") as advance:
        found = map_on_cores(run_at, gains.tolist(), advance)
    exponents, errors, regimes, means = zip(*found, strict=True)
    return GainSweep(
        gains, np.array(exponents), np.array(errors), np.array(means), regimes, drawn.drawn_from
    )


def _measure(orbit: Orbit) -> tuple[float, float, Regime]:
    exponent, error = map(float, exponent_of(orbit.log_growth))
    return exponent, error, name_regime(orbit.x, orbit.log_growth)
