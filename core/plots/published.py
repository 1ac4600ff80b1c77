"""The thesis's figures and tables, beside ours."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import pandas as pd

from ..recurrent.published import PRINTED, Recomputed, implied_skewness
from .ensemble import ROW_LABELS, u_histogram, x_histogram
from .exports import Cell
from .numbers import Measured, Rounded, fixed
from .views import Chart, Table


def figure(
    columns: Sequence[Recomputed], parameter: str, *, in_one_row: bool = False
) -> list[Chart]:
    """The histograms of the figure in which `parameter` varies: u above x, as in the thesis."""

    def placed(chart: Chart, symbol: str, found: Recomputed) -> Chart:
        key = f"{chart.key}-{parameter}-{found.place[parameter]:g}"
        title = f"{symbol} at {name(parameter, found.place[parameter])}"
        return replace(chart, key=key, title=title, height=115, paired=False)

    above = [placed(u_histogram(each.summary, 3), "u", each) for each in columns]
    if parameter == "t_m":
        note = "Standard deviation {:.2f}; the text says “about 0.7”."
        return [
            replace(u, height=170, note=note.format(each.sample.u.std()))
            for u, each in zip(above, columns, strict=True)
        ]
    below = [placed(x_histogram(each.summary), "x", each) for each in columns]
    if in_one_row:
        pairs = zip(above, below, strict=True)
        return [replace(chart, height=150, span=2, paired=True) for pair in pairs for chart in pair]
    return above + below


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
