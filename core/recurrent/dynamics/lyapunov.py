"""All the Lyapunov exponents of one network, by the method of Benettin and others.

N differences are carried along the orbit, and made orthonormal again after each step by a QR
factorisation. The average of ln |R_kk| is the k-th exponent.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Array
from ...limits import Range
from ...progress import progress_bar
from ...results import Result
from ...threads import serial_blas
from . import limits
from .drawn import Network, log_slope
from .orbit import exponent_of
from .runs import run_network

_SMALLEST_LOG = -600  # of a slope over the largest: the product must stay within a double's range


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
    run = run_network(net, steps, seed)
    drawn, size, half = run.drawn, run.drawn.net.n_neurons, (len(run.x) - 1) // 2
    measurable = Range(limits.STEPS.low // 2, half, whole=True)
    last = measurable.check_int("last", half if last is None else last)
    # The differences get as many steps to settle as are measured.
    states = run.x[-2 * last - 1 : -1]
    bar = progress_bar(progress, len(states), "steps")
    with serial_blas(), np.errstate(divide="ignore"), bar as advance:
        rank = np.linalg.matrix_rank(drawn.weights)  # any other direction is erased in one step
        log_growth = np.full((size, len(states)), -np.inf)
        frame = np.linalg.qr(np.random.default_rng(0).standard_normal((size, size)))[0][:, :rank]
        for t, logs in enumerate(log_slope(drawn.net.g * drawn.potentials(states))):
            # Householder's QR keeps the digits of small rows if the large ones come first.
            order = np.argsort(-logs)
            scales = np.maximum(logs[order] - logs.max(), _SMALLEST_LOG)
            stretched = np.exp(scales)[:, None] * (drawn.weights[order] @ frame)
            frame[order], r = np.linalg.qr(stretched)
            log_growth[:rank, t] = np.log(np.abs(r.diagonal())) + (logs[order] - scales)[:rank]
            advance(1)
        exponents, errors = exponent_of(log_growth + np.log(drawn.net.g))
    order = np.argsort(-exponents)
    return LyapunovSpectrum(exponents[order], errors[order])
