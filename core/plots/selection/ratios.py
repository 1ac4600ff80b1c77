"""The simulated likelihood ratio of k⁰ + 1 against k⁰, beside a regular model's χ² law.

`studies` holds the same samples fitted under each bound.
"""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from ...arrays import Array
from ...selection import Study, ratio_table
from ...selection.identifiability import LEVEL, regular_df, regular_masses, regular_threshold
from ..exports import Cell
from ..numbers import Measured
from ..views import SERIES, SIMULATION, TEXT, THEORY, Chart, Table, axis, line, points
from .sample import HEIGHT, size_axis

_BINS = 24
_COLOURS = (SERIES[2], SERIES[0], SERIES[4], SERIES[3], SERIES[6])


def histogram(studies: Mapping[float, Study], bound: float, n: int) -> Chart:
    d = studies[bound].teacher.d
    threshold = regular_threshold(d)
    edges = np.linspace(0, _BINS * np.ceil(2.5 * threshold / _BINS), _BINS + 1)
    shares = {  # all of them, so that the axis holds still under both sliders
        (each, size): np.histogram(ratios.clip(0, edges[-1]), edges)[0] / len(ratios)
        for each, size, ratios in _samples(studies)
    }
    centres, masses = (edges[1:] + edges[:-1]) / 2, regular_masses(edges, d)
    top = 0.1 * np.ceil(10 * max(1.2 * masses.max(), np.max(list(shares.values()))))
    bars = {"type": "bar", "x": centres, "y": shares[bound, n], "name": "simulation"}
    data = [
        bars | {"marker": {"color": SIMULATION, "opacity": 0.7, "line": {"width": 0}}},
        line(centres, masses, THEORY, f"χ², {regular_df(d)} degrees of freedom"),
        line(
            [threshold] * 2,
            [0, top],
            THEORY,
            f"its {LEVEL:.0%} critical value",
            dash="dot",
            width=1,
        ),
    ]
    axes = {
        "xaxis": axis("2 (l(k⁰ + 1) − l(k⁰)); the last bar takes the rest", (0, edges[-1])),
        "yaxis": axis("share of samples", (0, top)),
        "bargap": 0.06,
    }
    return Chart("ratio", f"The ratio at n = {n:,}, bound {bound:g}", data, axes, HEIGHT, span=6)


def means(studies: Mapping[float, Study], bound: float, n: int) -> Chart:
    tables = {each: ratio_table(study) for each, study in studies.items()}
    sizes, regular = studies[bound].sizes, regular_df(studies[bound].teacher.d)
    data = [line([sizes[0], sizes[-1]], [regular] * 2, THEORY, "χ²", dash="dot")]
    for (each, table), colour in zip(tables.items(), _COLOURS, strict=False):
        values, errors = table["mean"].to_numpy(), table["mean_error"].to_numpy()
        trace = points(sizes, values, colour, f"bound {each:g}", errors)
        data.append(trace | {"mode": "lines+markers", "line": {"color": colour, "width": 1.5}})
    data.append(points([n], [tables[bound]["mean"][n]], TEXT, size=15, symbol="circle-open"))
    top = 2 * np.ceil(0.6 * max(regular, *(table["mean"].max() for table in tables.values())))
    axes = {"xaxis": size_axis(sizes), "yaxis": axis("mean ratio", (0, top))}
    return Chart("mean-ratio", "Its mean as n and the bound grow", data, axes, HEIGHT, span=6)


def rejections(studies: Mapping[float, Study], bound: float) -> Table:
    columns = ["Bound", *(f"n = {n:,}" for n in studies[bound].sizes)]
    rows: list[list[Cell]] = [
        [f"{each:g}", *map(Measured, table["rejected"], table["rejected_error"])]
        for each, table in zip(studies, map(ratio_table, studies.values()), strict=True)
    ]
    title = f"Share of samples above the χ² critical value: {LEVEL:g} in a regular model"
    note = (
        "The spare unit is free to chase noise anywhere, and more so under a wider bound. "
        "With no bound the ratio diverges as n grows (Fukumizu). Errors are standard errors."
    )
    return Table("rejections", title, columns, rows, [list(studies).index(bound)], note=note)


def every_ratio(studies: Mapping[float, Study]) -> pd.DataFrame:
    rows = [
        (bound, n, *each) for bound, n, ratios in _samples(studies) for each in enumerate(ratios)
    ]
    return pd.DataFrame(rows, columns=["bound", "n", "replicate", "ratio"])


def _samples(studies: Mapping[float, Study]) -> Iterator[tuple[float, int, Array]]:
    """The ratios under each bound and at each n."""
    for bound, study in studies.items():
        for n, ratios in zip(study.sizes, study.likelihood_ratios().T, strict=True):
            yield bound, n, ratios
