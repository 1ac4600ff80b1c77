"""The pictures of sensitivity, and of the ensemble beside its members."""

from collections.abc import Sequence

import numpy as np

import core
from core.arrays import Array
from core.plots.exports import Cell
from core.plots.numbers import Measured, Rounded, decimals_for
from core.plots.views import (
    MUTED,
    SERIES,
    SIMULATION,
    TEXT,
    THEORY,
    Chart,
    Spec,
    Table,
    axis,
    line,
    points,
)
from ui.dynamics.network_figures import gain_mark, shading
from ui.dynamics.studies import SIZES, Swept

_HEIGHT = 250
_MOMENTS = {"M1": SERIES[0], "M2": SERIES[2]}
_SETTLED = 0.01  # a moment's distance from its last value
_MOVING = 1e-3  # a network's change in one step
_MEMBERS_SHOWN = 12
_FAINT = {"opacity": 0.55}


def distances(theory: Array, simulated: Sequence[Array]) -> Chart:
    t = np.arange(len(theory))
    data = _this_and_others(t, [np.maximum(each, 1e-17) for each in simulated])
    data.append(line(t, np.maximum(theory, 1e-17), THEORY, "mean field"))
    layout = {
        "xaxis": axis("time t", (0, len(t) - 1)),
        "yaxis": axis("root mean squared distance", (-12, 0.2), type="log", dtick=3),
        "margin": {"l": 60},
    }
    return Chart("distance", "Two starts 10⁻⁶ apart", data, layout, _HEIGHT, span=4)


def exponents(swept: Sequence[Swept], g: float) -> Chart:
    gains, log_radius = swept[0].gains, swept[0].log_radius
    data = _this_and_others(gains, [each.exponents for each in swept])
    data.append(line(gains, log_radius, THEORY, "ln ρ"))
    drawn = np.concatenate([trace["y"] for trace in data])
    drawn = drawn[np.isfinite(drawn)]
    highest = drawn.max() if drawn.size else 0
    limits = (min(-1, highest - 1), max(0.5, highest + 0.05))
    layout = {
        "xaxis": axis("gain g", (0, gains[-1])),
        "yaxis": axis("exponent, per step", limits, zerolinecolor=MUTED),
        "shapes": [gain_mark(g)],
    }
    gap = "ln ρ stops where the mean field has no single steady state, or ρ is 0."
    note = gap if np.isnan(log_radius).any() else ""
    return Chart("exponents", "Largest Lyapunov exponent", data, layout, _HEIGHT, span=4, note=note)


def bifurcations(swept: Swept, g: float) -> Chart:
    shades = np.where(swept.visits, np.minimum(90 + 15 * swept.visits, 255), 0).astype(np.uint8)
    key = line([None], [None], SIMULATION, "visited after the transient") | {"fill": "toself"}
    layout = {
        "xaxis": axis("gain g", (0, swept.gains[-1])),
        "yaxis": axis("mean activity m", (swept.levels[0], swept.levels[-1])),
        "shapes": [gain_mark(g)],
    }
    data = [shading(shades, swept.gains, swept.levels), key]
    return Chart("bifurcations", "Bifurcations of this network", data, layout, _HEIGHT, span=4)


def settling_moments(found: core.Settling) -> Chart:
    table, t = found.moments, found.moments.index.to_numpy()
    data = []
    colours, away = _MOMENTS | {"u_spread": SERIES[3]}, np.zeros(len(t), bool)
    for name, colour in colours.items():
        values, errors, theory = (table[name + end].to_numpy() for end in ("", "_error", "_theory"))
        data.append(line(t, theory, THEORY, "mean field" * (name == "M1"), width=1.5))
        data.append(
            points(t, values, colour, name.replace("u_spread", "spread of u"), errors, size=4)
        )
        away |= np.abs(values - values[-1]) > np.maximum(_SETTLED, 3 * errors)
    settled = int(t[away].max(initial=0)) + 1
    note = (
        f"From t = {settled}, all three stay within {_SETTLED}, or three standard errors, of their "
        "last values."
        if settled < t[-1] / 2
        else f"The moments still move by more than {_SETTLED} after t = {t[-1] // 2}."
    )
    layout = {"xaxis": _log_time(t), "yaxis": axis("moment")}
    title = f"The ensemble of {found.movement.shape[1]:,} networks"
    return Chart("settling", title, data, layout, _HEIGHT, span=4, note=note)


def movement(found: core.Settling) -> Chart:
    t = found.moments.index.to_numpy()
    moves = np.maximum(found.movement, 1e-9)
    data = [
        line(t[1:], each, SIMULATION, "single networks" * (index == 0), width=1) | _FAINT
        for index, each in enumerate(moves.T[:_MEMBERS_SHOWN])
    ]
    data.append(line(t[1:], np.median(moves, axis=1), TEXT, "median of all"))
    early, late = (np.mean(moves[index] > _MOVING) for index in (8, -1))
    note = (
        f"After 10 steps, {early:.0%} of the networks still change by more than {_MOVING} a step; "
        f"after {t[-1]}, {late:.0%}."
    )
    y_axis = axis("change in one step (r.m.s.)", (-5, 0.2), type="log", dtick=1)
    layout = {"xaxis": _log_time(t), "yaxis": y_axis, "margin": {"l": 60}}
    return Chart("movement", "Its members", data, layout, _HEIGHT, span=4, note=note)


def gaps(found: Sequence[dict[str, float]], t_m: int) -> Chart:
    sizes, data = [row["N"] for row in found], []
    for name, colour in _MOMENTS.items():
        values, errors = ([row[name + end] for row in found] for end in ("_gap", "_error"))
        # The two gaps are often equal: a ring leaves the dot inside it in sight.
        style = {"symbol": "circle-open", "size": 10} if name == "M2" else {}
        data.append(points(sizes, values, colour, name, errors, **style))
    ends = np.log10([SIZES[0], SIZES[-1]]) + np.array([-0.15, 0.25])
    layout = {
        "xaxis": axis("neurons N", ends, type="log", tickvals=SIZES[::2], tickformat=",d"),
        "yaxis": axis("simulation − mean field", zerolinecolor=THEORY, rangemode="tozero"),
        "margin": {"l": 65},
    }
    note = "Bars: one standard error, between networks."
    return Chart("gap", f"The gap at t = {t_m}", data, layout, _HEIGHT, span=4, note=note)


def gap_table(found: Sequence[dict[str, float]]) -> Table:
    rows: list[list[Cell]] = [[row["N"], row["networks"]] for row in found]
    for name in _MOMENTS:
        for cells, row in zip(rows, found, strict=True):
            error = row[f"{name}_error"]
            cells.append(Rounded(row[name], decimals_for(error)))
            cells.append(Measured(row[f"{name}_gap"], error))
    columns = ["N", "Networks", "M1", "M1 − mean field", "M2", "M2 − mean field"]
    return Table("gap-table", "The gap, ± one standard error", columns, rows)


def _this_and_others(x: Array, curves: Sequence[Array]) -> list[Spec]:
    others = [
        line(x, y, MUTED, "other seeds" * (index == 0), width=1) | _FAINT
        for index, y in enumerate(curves[1:])
    ]
    return [*others, line(x, curves[0], SIMULATION, "this network")]


def _log_time(t: Array) -> Spec:
    ends = np.log10([0.9, 1.1 * t[-1]]).tolist()
    return axis("time t", ends, type="log", tickvals=[1, 2, 3, 5, 10, 20, 50])
