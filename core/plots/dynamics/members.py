"""The ensemble beside its members, and beside its mean field as N grows."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Array
from ...recurrent import Settling
from ..exports import Cell
from ..numbers import Measured, Rounded, decimals_for
from ..views import SERIES, SIMULATION, TEXT, THEORY, Chart, Spec, Table, axis, line, points
from .parts import FAINT

_MOMENTS = {"M1": SERIES[0], "M2": SERIES[2]}
_SETTLED = 0.01  # a moment's distance from its last value
_MOVING = 1e-3  # a network's change in one step
_MEMBERS_SHOWN = 12


def settling_moments(found: Settling) -> Chart:
    table, t = found.moments, found.moments.index.to_numpy()
    data = []
    colours, away = _MOMENTS | {"u_spread": SERIES[3]}, np.zeros(len(t), bool)
    for name, colour in colours.items():
        values, errors, theory = (table[name + end].to_numpy() for end in ("", "_error", "_theory"))
        data.append(line(t, theory, THEORY, "mean field" * (name == "M1"), width=1.5))
        data.append(
            points(t, values, colour, name.replace("u_spread", "spread of u"), errors, size=4)
        )
        away |= np.abs(values - values[-1]) > np.fmax(_SETTLED, 3 * errors)
    settled = int(t[away].max(initial=0)) + 1
    note = (
        f"From t = {settled}, all three stay within {_SETTLED}, or three standard errors, of their "
        "last values."
        if settled < t[-1] / 2
        else f"The moments still move by more than {_SETTLED} after t = {t[-1] // 2}."
    )
    layout = {"xaxis": _log_time(t), "yaxis": axis("moment")}
    title = f"The ensemble of {found.movement.shape[1]:,} networks"
    return Chart("settling", title, data, layout, span=4, note=note)


def movement(found: Settling) -> Chart:
    t = found.moments.index.to_numpy()
    moves = np.maximum(found.movement, 1e-9)
    data = [
        line(t[1:], each, SIMULATION, "single networks" * (index == 0), width=1) | FAINT
        for index, each in enumerate(moves.T[:_MEMBERS_SHOWN])
    ]
    data.append(line(t[1:], np.median(moves, axis=1), TEXT, "median of all"))
    early, late = (np.mean(moves[index] > _MOVING) for index in (min(8, len(moves) - 1), -1))
    note = (
        f"After 10 steps, {early:.0%} of the networks still change by more than {_MOVING} a step; "
        f"after {t[-1]}, {late:.0%}."
    )
    y_axis = axis("change in one step (r.m.s.)", (-5, 0.2), type="log", dtick=1)
    layout = {"xaxis": _log_time(t), "yaxis": y_axis, "margin": {"l": 60}}
    return Chart("movement", "Its members", data, layout, span=4, note=note)


def gaps(found: Sequence[dict[str, float]], t_m: int, planned: Sequence[int]) -> Chart:
    """`found` has a row for each of the first `planned` sizes."""
    sizes, data = [row["N"] for row in found], []
    for name, colour in _MOMENTS.items():
        values, errors = np.array([[row[name + e] for row in found] for e in ("_gap", "_error")])
        # The two gaps are often equal: a ring leaves the dot inside it in sight.
        style = {"symbol": "circle-open", "size": 10} if name == "M2" else {}
        data.append(points(sizes, values, colour, name, errors, **style))
    ends = np.log10([planned[0], planned[-1]]) + np.array([-0.15, 0.25])
    layout = {
        "xaxis": axis("neurons N", ends, type="log", tickvals=planned[::2], tickformat=",d"),
        "yaxis": axis("simulation − mean field", zerolinecolor=THEORY, rangemode="tozero"),
        "margin": {"l": 65},
    }
    note = "Bars: one standard error, between networks."
    if any(np.isnan(row[f"{name}_error"]) for row in found for name in _MOMENTS):
        note += " A point has none where rare networks decide it: it may be far off."
    return Chart("gap", f"The gap at t = {t_m}", data, layout, span=4, note=note)


def gap_table(found: Sequence[dict[str, float]]) -> Table:
    rows: list[list[Cell]] = [[row["N"], row["networks"]] for row in found]
    for name in _MOMENTS:
        for cells, row in zip(rows, found, strict=True):
            error = row[f"{name}_error"]
            cells.append(Rounded(row[name], decimals_for(error)))
            cells.append(Measured(row[f"{name}_gap"], error))
    columns = ["N", "Networks", "M1", "M1 − mean field", "M2", "M2 − mean field"]
    return Table("gap-table", "The gap, ± one standard error", columns, rows)


def _log_time(t: Array) -> Spec:
    ends = np.log10([0.9, 1.1 * t[-1]]).tolist()
    return axis("time t", ends, type="log", tickvals=[1, 2, 3, 5, 10, 20, 50])
