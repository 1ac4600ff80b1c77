"""An ensemble beside its members, and beside its mean field as N grows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Array
from ..ensemble import Sample, simulate, simulate_times
from ..limits import T_M
from ..network import RandomNetwork
from ..theory import MeanField, mean_field


@dataclass(frozen=True, eq=False)
class Settling:
    """`moments` is indexed by t from 1. `movement` has a row per t from 2 and a column per network:
    the root mean squared change of its activations since the step before."""

    moments: pd.DataFrame
    movement: Array


def settling(net: RandomNetwork, steps: int = 60, networks: int = 300, seed: int = 0) -> Settling:
    """Follow the same networks for `steps` steps: their pooled moments, and their own motion."""
    times = range(1, T_M.check_int("steps", steps) + 1)
    samples = simulate_times(net, times, networks, pooled=True, seed=seed)
    law, rows = mean_field(net, t_m=1), []
    for sample in samples:
        rows.append(_beside_theory(sample, law))
        law = law.next()
    changes = (after.x - before.x for before, after in zip(samples, samples[1:], strict=False))
    movement = np.array([np.sqrt(np.mean(change**2, axis=1)) for change in changes])
    return Settling(pd.DataFrame(rows, pd.Index(times, name="t")), movement)


def mean_field_gap(
    net: RandomNetwork, t_m: int = 20, networks: int = 1000, seed: int = 0
) -> dict[str, float]:
    """M1 and M2 with their errors, their mean-field values, and simulation minus mean field."""
    sample = simulate(net, t_m, networks, pooled=True, seed=seed)
    return _beside_theory(sample, mean_field(net, t_m))


def _beside_theory(sample: Sample, law: MeanField) -> dict[str, float]:
    row = {}
    for name, value, error, theory in zip(
        ("M1", "M2"), *sample.estimates, law.values, strict=False
    ):
        parts = {"": value, "_error": error, "_theory": theory, "_gap": value - theory}
        row |= {name + part: float(number) for part, number in parts.items()}
    return row
