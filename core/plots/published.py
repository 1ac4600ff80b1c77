"""The thesis's figures and tables, beside ours."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import pandas as pd

from ..recurrent.published import PRINTED, Recomputed, implied_skewness
from .ensemble import ROW_LABELS, u_histogram, x_histogram
from .exports import Cell
from .numbers import Measured, Rounded, fixed
from .views import Chart, Table


def figure(columns: Sequence[Recomputed], parameter: str, height: int) -> list[Chart]:
    """The histograms of the figure in which `parameter` varies, in one row."""
    charts = []
    for each in columns:
        value, u = each.place[parameter], u_histogram(each.summary, 3)
        if parameter == "t_m":
            note = f"Standard deviation {each.sample.u.std():.2f}; the text says “about 0.7”."
            shown = {"u": replace(u, note=note, paired=False)}
        else:
            shown = {"u": replace(u, span=2), "x": replace(x_histogram(each.summary), span=2)}
        for symbol, chart in shown.items():
            key = f"{chart.key}-{parameter}-{value:g}"
            title = f"{symbol} at {name(parameter, value)}"
            charts.append(replace(chart, key=key, title=title, height=height))
    return charts


def table(columns: Sequence[Recomputed], parameter: str, title: str) -> Table:
    cells: dict[str, Sequence[Cell]] = {"Moment": ROW_LABELS}
    for each in columns:
        assert each.comparison is not None
        printed, ours, errors, distances = each.comparison.to_numpy().T
        at = name(parameter, each.place[parameter])
        cells[f"Printed, {at}"] = [Rounded(value, 4) for value in printed]
        cells[f"Ours, {at}"] = [Measured(*pair, 4) for pair in zip(ours, errors, strict=True)]
        cells[f"Distance, {at}"] = [Rounded(distance, 1) for distance in distances]
    note = (
        "A likely misprint: the skewness 0.0245 printed for g = 4, θ̄ = 0 repeats the cell for "
        "g = 2. That column's own M1, M2 and M3 give "
        f"{fixed(implied_skewness(PRINTED[4, 0]), 3)}."
    )
    rows, marked = list(zip(*cells.values(), strict=True)), [ROW_LABELS.index("Skewness")]
    return Table(f"table-{parameter}", title, list(cells), rows, marked, note=note)


def name(parameter: str, value: float) -> str:
    return f"{parameter.replace('theta_bar', 'θ̄')} = {value:g}"


def table_samples(results: Iterable[Recomputed]) -> pd.DataFrame:
    """The samples behind the tables."""
    return pd.concat(
        each.sample.to_frame()
        .drop(columns="neuron")
        .assign(g=each.place["g"], theta_bar=each.place["theta_bar"])
        for each in results
        if each.comparison is not None
    )
