"""An ensemble beside its members, and beside its mean field as N grows."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from ...arrays import Array
from ...results import Result
from .. import moments
from ..ensemble import Sample, simulate, simulate_times
from ..limits import T_M
from ..network import RandomNetwork
from ..theory import MeanField, mean_field


@dataclass(frozen=True, eq=False, repr=False)
class Settling(Result):
    """`moments` has a row per t from 1, with the columns of `mean_field_gap`.

    `movement` has a row per t from 2 and a column per network: the root mean squared change of its
    activations since the step before.
    """

    moments: pd.DataFrame
    movement: Array

    def to_frame(self) -> pd.DataFrame:
        """A row per t: the columns of `moments`, and the median `movement`."""
        medians = np.append(np.nan, np.median(self.movement, axis=-1))[: len(self.moments)]
        return self.moments.assign(movement=medians).reset_index()

    def _headline(self) -> str:
        return f"an ensemble over {len(self.moments):,} steps"

    def _overview(self) -> pd.DataFrame:
        return self.to_frame().set_index("t")[["M1", "M1_theory", "M2", "M2_theory", "movement"]]


def settling(
    net: RandomNetwork, steps: int = 60, networks: int = 300, *, seed: int = 0
) -> Settling:
    """Follow the same networks for `steps` steps: their pooled moments, and their own motion."""
    times = range(1, T_M.check_int("steps", steps) + 1)
    samples = simulate_times(net, times, networks, pooled=True, seed=seed)
    law, rows = mean_field(net, t_m=1), []
    for sample in samples:
        rows.append(_beside_theory(sample, law))
        law = law.next()
    changes = (after.x - before.x for before, after in pairwise(samples))
    movement = np.array([np.sqrt(np.mean(change**2, axis=1)) for change in changes])
    return Settling(pd.DataFrame(rows, pd.Index(times, name="t")), movement)


def mean_field_gap(
    net: RandomNetwork, t_m: int = 20, networks: int = 1000, *, seed: int = 0
) -> dict[str, float]:
    """`M1`, `M2` and `u_spread`, the standard deviation of u. Each also comes with the endings
    `_error`, `_theory` and `_gap`, which is simulation minus mean field."""
    sample = simulate(net, t_m, networks, pooled=True, seed=seed)
    return _beside_theory(sample, mean_field(net, t_m))


def _beside_theory(sample: Sample, law: MeanField) -> dict[str, float]:
    values, errors = sample.estimates
    estimates = {
        "M1": (values[0], errors[0], law.values[0]),
        "M2": (values[1], errors[1], law.values[1]),
        "u_spread": (*_spread_of_u(sample), np.sqrt(law.u_variance)),
    }
    row: dict[str, float] = {}
    for name, (value, error, theory) in estimates.items():
        parts = {"": value, "_error": error, "_theory": theory, "_gap": value - theory}
        row |= {name + part: float(number) for part, number in parts.items()}
    return row


def _spread_of_u(sample: Sample) -> tuple[float, float]:
    if sample.t_m == 0:
        return np.nan, np.nan  # the start has no potentials
    variance, error = np.array(moments.estimate(sample.u))[:, moments.NAMES.index("variance")]
    if np.isnan(sample.estimates[1][0]):  # the rare networks that decide M1 decide this too
        error = np.nan
    return np.sqrt(variance), variance and error / (2 * np.sqrt(variance))
