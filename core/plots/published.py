"""The thesis's figures and tables, a column at a time."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from ..recurrent.published import Recomputed
from .ensemble import ROW_LABELS, sample_rows, u_histogram, x_histogram
from .exports import Cell
from .numbers import Measured, Rounded
from .views import Table, View

_TABLES = {"g": "Table 2.1", "theta_bar": "Table 2.2"}


def column(found: Recomputed, parameter: str, *, stacked: bool = True) -> list[View]:
    """The histograms and the table of one setting, in the figure where `parameter` varies."""
    value = f"{found.place[parameter]:g}"
    key, name = f"{parameter}-{value}", f"{parameter.replace('theta_bar', 'θ̄')} = {value}"
    u = replace(u_histogram(found.summary, 3), key=f"potentials-{key}", title=f"u at {name}")
    if found.comparison is None:
        note = f"Standard deviation {found.sample.u.std():.2f}; the text says “about 0.7”."
        return [replace(u, height=170, span=12, paired=False, note=note)]
    x = replace(x_histogram(found.summary), key=f"activations-{key}", title=f"x at {name}")
    height, span = (135, 12) if stacked else (170, 6)
    rows: list[list[Cell]] = [
        [label, Rounded(printed, 4), Measured(ours, error, 4), Rounded(distance, 1)]
        for label, (printed, ours, error, distance) in zip(
            ROW_LABELS, found.comparison.to_numpy(), strict=True
        )
    ]
    columns = ["Moment", "Printed", "Ours", "Distance"]
    table = Table(f"table-{key}", f"{_TABLES[parameter]}, {name}", columns, rows)
    if (found.place["g"], found.place["theta_bar"]) == (4, 0):
        note = "The skewness printed here is likely a misprint."
        table = replace(table, marked=[ROW_LABELS.index("Skewness")], note=note)
    return [*(replace(chart, height=height, span=span) for chart in (u, x)), table]


def table_samples(results: Iterable[Recomputed]) -> pd.DataFrame:
    """The samples behind the tables."""
    return pd.concat(
        sample_rows(each.sample)
        .drop(columns="neuron")
        .assign(g=each.place["g"], theta_bar=each.place["theta_bar"])
        for each in results
        if each.comparison is not None
    )
