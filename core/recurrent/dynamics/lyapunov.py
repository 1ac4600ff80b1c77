"""All the Lyapunov exponents of one network, by the method of Benettin and others.

N differences are carried along the orbit, and made orthonormal again after each step by a QR
factorisation. The average of ln |R_kk| is the k-th exponent.
"""

from __future__ import annotations

import math
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Array
from ...limits import Range
from ...progress import progress_bar
from ...results import Result
from ...steps import finish
from ...threads import serial_blas
from . import limits
from .drawn import Network, log_slope
from .orbit import exponent_of
from .runs import run_network

_SMALLEST_LOG = -600  # of a slope over the largest: the product must stay within a double's range
_OPERATIONS_A_STEP = 3e7  # between two yields, at N³ for each QR
_FEWEST_OPERATIONS = 1e5  # what a QR of any size costs in Python


@dataclass(frozen=True, eq=False, repr=False)
class LyapunovSpectrum(Result):
    """The exponents per step, largest first, and their standard errors."""

    exponents: Array
    errors: Array

    def table(self) -> pd.DataFrame:
        ranks = np.arange(1, len(self.exponents) + 1)
        return pd.DataFrame({"rank": ranks, "exponent": self.exponents, "error": self.errors})

    def to_frame(self) -> pd.DataFrame:
        """The same as `table()`."""
        return self.table()

    def _headline(self) -> str:
        return (
            f"{len(self.exponents):,} exponents, of which {(self.exponents > 0).sum()} are positive"
        )

    def _overview(self) -> pd.DataFrame:
        return self.table().set_index("rank")


def lyapunov_spectrum(
    net: Network,
    *,
    steps: int = 2000,
    seed: int = 0,
    last: int | None = None,
    progress: bool = False,
) -> LyapunovSpectrum:
    """The N exponents along the orbit of `run_network`, over its second half.

    A step costs N³. Given `last`, only that many steps at the end of the run are measured.

    >>> core.lyapunov_spectrum(core.RandomNetwork(n_neurons=10), steps=400).exponents.shape
    (10,)
    """
    return finish(spectrum_in_steps(net, steps, seed, last, progress))


def spectrum_in_steps(
    net: Network, steps: int, seed: int, last: int | None, progress: bool = False
) -> Generator[None, None, LyapunovSpectrum]:
    """`lyapunov_spectrum` as a generator, which yields after each short piece of work."""
    run = run_network(net, steps, seed)
    yield
    drawn, size, half = run.drawn, run.drawn.net.n_neurons, (len(run.x) - 1) // 2
    measurable = Range(limits.STEPS.low // 2, half, whole=True)
    last = measurable.check_int("last", half if last is None else last)
    # The differences get as many steps to settle as are measured.
    states = run.x[-2 * last - 1 : -1]
    with serial_blas():
        rank = np.linalg.matrix_rank(drawn.weights)  # any other direction is erased in one step
        frame = np.linalg.qr(np.random.default_rng(0).standard_normal((size, size)))[0][:, :rank]
        log_slopes = log_slope(drawn.net.g * drawn.potentials(states))
    log_growth = np.full((size, len(states)), -np.inf)
    stride = math.ceil(_OPERATIONS_A_STEP / (size**3 + _FEWEST_OPERATIONS))
    with progress_bar(progress, len(states), "steps") as advance:
        for first in range(0, len(states), stride):
            yield
            with serial_blas(), np.errstate(divide="ignore"):
                for t, logs in enumerate(log_slopes[first : first + stride], first):
                    log_growth[:rank, t] = _carry(frame, drawn.weights, logs)
                    advance(1)
    with serial_blas(), np.errstate(divide="ignore"):
        exponents, errors = exponent_of(log_growth + np.log(drawn.net.g))
    order = np.argsort(-exponents)
    return LyapunovSpectrum(exponents[order], errors[order])


def _carry(frame: Array, weights: Array, log_slopes: Array) -> Array:
    """Take the orthonormal `frame` one step on, in place. Give the log growth of each column."""
    # Householder's QR keeps the digits of small rows if the large ones come first.
    order = np.argsort(-log_slopes)
    logs = log_slopes[order]
    scales = np.maximum(logs - logs[0], _SMALLEST_LOG)
    frame[order], r = np.linalg.qr(np.exp(scales)[:, None] * (weights[order] @ frame))
    return np.asarray(np.log(np.abs(r.diagonal())) + (logs - scales)[: len(r)])
