"""The numbers printed in E. Daucé's thesis, section "Comportement statistique à taille finie"."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..limits import InputError
from . import moments
from .ensemble import Sample
from .network import RandomNetwork
from .summary import Summary

# Tables 2.1 and 2.2 by (g, θ̄), in the order of `moments.NAMES`. They share the column (4, 0).
PRINTED: dict[tuple[float, float], tuple[float, ...]] = {
    (2, 0.0): (0.4960, 0.3626, 0.2965, 0.2550, 0.1166, 0.0245, 1.5085),
    (4, 0.0): (0.5010, 0.4298, 0.3939, 0.3702, 0.1788, 0.0245, 1.2221),
    (6, 0.0): (0.5029, 0.4563, 0.4327, 0.4170, 0.2033, -0.0143, 1.1386),
    (4, 0.1): (0.4398, 0.3639, 0.3269, 0.3030, 0.1705, 0.2397, 1.3070),
    (4, 0.2): (0.3645, 0.2829, 0.2452, 0.2218, 0.1500, 0.5641, 1.6376),
}
PRINTED_NETWORKS = 10_000
PRINTED_T_M = 20


def compare_with_printed(sample: Sample) -> pd.DataFrame:
    """A sample's moments beside the printed ones, which must be for the same settings.

    `distance` is printed minus ours, in errors of that difference. The printed values have an error
    too: that of 10,000 independent neurons.
    """
    net = sample.net
    place = (net.g, net.theta_bar)
    if place not in PRINTED or net != RandomNetwork(*place) or sample.t_m != PRINTED_T_M:
        raise InputError(
            f"The tables print (g, theta_bar) = {', '.join(map(str, PRINTED))}, with the other "
            f"parameters at their defaults and t_m = {PRINTED_T_M}. "
            f"This sample is of {net} at t_m = {sample.t_m}."
        )
    values, errors = sample.estimates
    _, if_independent = moments.estimate(sample.x.reshape(-1, 1))
    combined = np.hypot(errors, if_independent * np.sqrt(sample.x.size / PRINTED_NETWORKS))
    printed = np.array(PRINTED[place])
    return moments.as_table(
        printed=printed, value=values, std_error=errors, distance=(printed - values) / combined
    )


@dataclass(frozen=True, eq=False)
class Recomputed:
    """One of the thesis's samples, drawn again. Those of its tables have a `comparison`."""

    sample: Sample
    summary: Summary
    comparison: pd.DataFrame | None

    @classmethod
    def of(cls, sample: Sample) -> "Recomputed":
        comparison = compare_with_printed(sample) if sample.t_m == PRINTED_T_M else None
        return cls(sample, Summary.of(sample), comparison)

    @property
    def place(self) -> dict[str, float]:
        net = self.sample.net
        return {"g": net.g, "theta_bar": net.theta_bar, "t_m": self.sample.t_m}


def implied_skewness(printed: tuple[float, ...]) -> float:
    """The skewness that a printed column's own M1, M2 and M3 give."""
    m1, m2, m3 = printed[:3]
    return float((m3 - 3 * m1 * m2 + 2 * m1**3) / (m2 - m1**2) ** 1.5)
