"""The score of each k in one selection, as bars and as a table."""

import math

import numpy as np

from ...arrays import Array
from ...selection import Selection
from ..exports import Cell
from ..numbers import Rounded, fixed, significant
from ..views import PINNED, SIMULATION, TEXT, Chart, Spec, Table, axis, line, points


def score_bars(
    choice: Selection,
    key: str = "scores",
    *,
    span: int = 5,
    height: int = 215,
    pickable: bool = False,
) -> Chart:
    """T_n(k), hanging from the best likelihood of all: its penalty, then the fit it lacks.

    The axis follows the winner and the penalties, so the bar of a very poor fit is cut short.
    """
    units, penalties = np.array(list(choice.fits)), choice.penalties
    shortfalls = choice.log_likelihood.max() - choice.log_likelihood
    lengths = penalties + shortfalls
    shortest = float(lengths.min())
    depth = _round_up(1.3 * max(shortest, min(penalties.max(), 6 * shortest)))
    opacity = np.where(units == choice.k_hat, 1, 0.55).tolist()
    edges = [int(units[0]) - 0.5, int(units[-1]) + 0.5]
    labels = [
        "<b>k̂</b>" if k == choice.k_hat else _short(shortest - length)
        for k, length in zip(units, lengths, strict=True)
    ]
    data = [
        _bars(units, -penalties, PINNED, "penalty", opacity),
        _bars(units, -shortfalls, SIMULATION, "likelihood lost", opacity),
        line(edges, [-shortest] * 2, TEXT, "best score", dash="dot", width=1),
        {"type": "scatter", "mode": "text", "hoverinfo": "skip", "text": labels}
        | {"x": units, "y": [0.05 * depth] * len(units)},
    ]
    if (cut := units[lengths > depth]).size:
        ends = [-0.955 * depth] * cut.size
        marks = points(cut, ends, TEXT, symbol="triangle-down", size=11) | {"hoverinfo": "skip"}
        data.append(marks | {"mode": "markers+text", "text": "cut", "textposition": "top center"})
    layout = {
        "xaxis": axis("hidden units k", edges, dtick=1),
        "yaxis": axis("score − best likelihood", (-depth, 0.12 * depth), exponentformat="SI"),
        "barmode": "relative",
        "margin": {"l": 58},
    }
    return Chart(
        key, "Score T_n(k): the shortest bar wins", data, layout, height, pickable, span=span
    )


def score_table(choice: Selection, key: str = "score-table") -> Table:
    columns = ["k", "Parameters D", "RSS", "Log-likelihood", "Penalty p_n(k)", "Score T_n(k)"]
    rows: list[list[Cell]] = [
        [k, int(row["parameters"]), row["rss"]]
        + [Rounded(row[name], 1) for name in ("log_likelihood", "penalty", "score")]
        + ["yes" if row[name] else "no" for name in ("converged", "at_bound")]
        for k, row in zip(choice.fits, choice.table.to_dict("records"), strict=True)
    ]
    title = f"Every k at n = {choice.n:,}"
    marked = [list(choice.fits).index(choice.k_hat)]
    return Table(key, title, [*columns, "Converged", "At the bound"], rows, marked)


def _bars(units: Array, heights: Array, colour: str, name: str, opacity: list[float]) -> Spec:
    marker = {"color": colour, "opacity": opacity, "line": {"width": 0}}
    return {"type": "bar", "x": units, "y": heights, "name": name, "marker": marker}


def _round_up(value: float) -> float:
    """To 15, 50, 150, 500, …: steps so far apart that the axis seldom moves."""
    decade = 10.0 ** math.floor(math.log10(max(value, 10)))
    return next(step * decade for step in (1.5, 5, 15) if step * decade >= value)


def _short(gap: float) -> str:
    return fixed(gap, 1 if gap > -10 else 0) if gap > -1e5 else significant(gap, 2)
