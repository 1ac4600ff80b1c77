"""Runs of one network: at its own gain, or at many gains together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...arrays import Array
from ...threads import serial_blas
from ..network import RandomNetwork
from . import limits
from .drawn import DrawnNetwork, draw_network
from .grids import grid
from .orbit import exponent_of, follow, second_half
from .regime import Regime, name_regime
from .stability import Spectrum, spectrum_near


@dataclass(frozen=True, eq=False)
class NetworkRun:
    """`x` has a row per time, from 0. The exponent is per step, over the run's second half."""

    drawn: DrawnNetwork
    x: Array
    exponent: float
    exponent_error: float
    regime: Regime

    @cached_property
    def spectrum(self) -> Spectrum:
        """The Jacobian's eigenvalues at a fixed point amid the motion, or else at its end."""
        states = self.x[-1:] if self.regime.period == 1 else second_half(self.x)
        return spectrum_near(self.drawn, states)

    def table(self) -> pd.DataFrame:
        """The trajectory: t, the mean activity, and a column per neuron."""
        table = pd.DataFrame(self.x).add_prefix("x_")
        table.insert(0, "mean", self.x.mean(axis=1))
        return table.rename_axis("t").reset_index()


@dataclass(frozen=True, eq=False)
class GainSweep:
    """`mean_activity` has a row per gain, and a column per step of the run's second half."""

    gains: Array
    exponents: Array
    errors: Array
    mean_activity: Array


def run_network(net: RandomNetwork, steps: int = 2000, seed: int = 0) -> NetworkRun:
    """Run one network from uniform activations. A longer run extends a shorter one exactly."""
    steps = limits.STEPS.check_int("steps", steps)
    limits.N_NEURONS.check("n_neurons", net.n_neurons)
    limits.check_kept(steps, net.n_neurons, "n_neurons")
    drawn = draw_network(net, seed)
    x, log_growth, done = np.empty((steps + 1, net.n_neurons)), np.empty(steps), 0
    x[0] = drawn.start
    with serial_blas():
        for states, logs in follow(drawn, steps):
            piece = slice(done, done := done + len(states))
            x[1:][piece], log_growth[piece] = states, logs
    exponent, error = map(float, exponent_of(log_growth))
    return NetworkRun(drawn, x, exponent, error, name_regime(x[1:], log_growth))


def lyapunov_exponent(net: RandomNetwork, seed: int = 0, steps: int = 2000) -> float:
    """The largest Lyapunov exponent of one network; −∞ if a step erases every difference."""
    return run_network(net, steps, seed).exponent


def sweep_gains(
    net: RandomNetwork, gains: ArrayLike, steps: int = 1000, seed: int = 0
) -> GainSweep:
    """Run one network at each of `gains`, always from the same start, in single precision.

    Chaos amplifies rounding, so there it agrees with `run_network` only within the errors.
    """
    gains, steps = grid("gains", gains, "g"), limits.STEPS.check_int("steps", steps)
    limits.check_kept(steps, len(gains), "the number of gains")
    drawn = draw_network(net, seed).in_single_precision()
    shares = np.full(net.n_neurons, 1 / net.n_neurons, np.float32)
    with serial_blas():
        pieces = [(states @ shares, logs) for states, logs in follow(drawn, steps, gains)]
    means, log_growth = map(np.concatenate, zip(*pieces, strict=True))
    return GainSweep(gains, *exponent_of(log_growth), second_half(means).T)
