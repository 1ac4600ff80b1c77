"""For each hypothesis of the theorem, a picture of the quantity that it controls."""

import math

import numpy as np

from ...arrays import Array
from ...selection import Penalty, Regressor, Study, hypotheses, minimal_form
from ...selection.hypotheses import MOMENT_SIZES, ROUNDING
from ...selection.identifiability import regular_df
from ..numbers import significant
from ..views import (
    BACKGROUND,
    MUTED,
    SERIES,
    SIMULATION,
    TEXT,
    THEORY,
    Chart,
    Spec,
    axis,
    line,
    points,
)
from .sample import GRID, REACH, as_one_trace, curve, on_axis, size_axis

HEIGHT = 215


def units_chart(teacher: Regressor) -> Chart:
    """H-1's measure Σ a_i δ(b_i, w_i), as written and with the fewest units."""

    def units(network: Regressor, colour: str, name: str, side: str, **style: object) -> Spec:
        heights = [f"a = {significant(a, 3)}" for a in network.a]
        labels = {"text": heights, "textposition": f"{side} center", "textfont": {"color": colour}}
        trace = points(network.w[:, 0], network.b, colour, name, **style)
        return trace | labels | {"mode": "markers+text"}

    data = [
        units(teacher, SIMULATION, "as written", "top", size=7),
        units(minimal_form(teacher), THEORY, "fewest", "bottom", size=15, symbol="circle-open"),
    ]
    w, b = (1.6 * np.abs(part).max(initial=1) for part in (teacher.w[:, 0], teacher.b))
    axes = {"xaxis": axis("weight w on the first input", (-w, w)), "yaxis": axis("bias b", (-b, b))}
    return Chart("measure", "The teacher's units", data, axes, HEIGHT)


def same_function_chart(teacher: Regressor) -> Chart:
    inputs, fewest = on_axis(GRID, 0, teacher.d), minimal_form(teacher)
    data = [
        curve(teacher.predict(inputs), SIMULATION, f"as written, {teacher.k}", width=6)
        | {"opacity": 0.55},
        curve(fewest.predict(inputs), THEORY, f"fewest, {fewest.k}", dash="dot"),
    ]
    axes = {"xaxis": axis("first input", (-REACH, REACH)), "yaxis": axis("output y")}
    return Chart("same-function", "The function they give", data, axes, HEIGHT)


def moment_chart(means: Array, moment: float) -> Chart:
    """H-2. `means` are `running_sixth_moments`, and `moment` is their expectation."""
    data = [
        line(MOMENT_SIZES, row, SIMULATION, "" if index else f"{len(means)} samples", width=1)
        for index, row in enumerate(means)
    ]
    if math.isfinite(moment):
        data.append(line(MOMENT_SIZES[[0, -1]], [moment] * 2, THEORY, "E x⁶", dash="dot"))
    axes = {
        "xaxis": _log_axis("sample size n", dtick=1),
        "yaxis": _log_axis("mean of x⁶", nticks=5),
    }
    title = "The mean of x⁶ " + ("has a limit" if math.isfinite(moment) else "grows for ever")
    return Chart("moment", title, data, axes | {"margin": {"l": 58}}, HEIGHT)


def functions_chart(teacher: Regressor, levels: Array) -> Chart:
    """H-3's functions along the first input, which may take only the values `levels`."""
    functions = hypotheses.derivative_functions(teacher, on_axis(GRID, 0, teacher.d))
    kinds = {"φ′": -1, "x φ′": -teacher.d - 1, "φ″": -teacher.d - 2, "x² φ″": 0}
    data = []
    for (name, column), colour in zip(
        kinds.items(), (SERIES[i] for i in (0, 2, 3, 4)), strict=True
    ):
        rows = functions[:, :, column].T
        rows = rows / np.abs(rows).max(axis=1, keepdims=True).clip(1e-300)
        data.append(
            line(*as_one_trace(np.tile(GRID, (teacher.k, 1)), rows), colour, name, width=1.3)
        )
    if len(levels):
        marks = as_one_trace(np.c_[levels, levels], np.tile([-1.1, 1.1], (len(levels), 1)))
        data.append(line(*marks, TEXT, "inputs", dash="dot", width=1.5))
    axes = {"xaxis": axis("first input x", (-REACH, REACH)), "yaxis": axis("scaled", (-1.1, 1.1))}
    return Chart("functions", "Each unit's functions", data, axes, HEIGHT)


def spectrum_chart(spectrum: Array | None) -> Chart:
    values = np.maximum([] if spectrum is None else spectrum, ROUNDING / 1000)
    ranks = np.arange(1, len(values) + 1)
    some = np.unique(np.linspace(0, len(values) - 1, min(len(values), 100)).astype(int))
    data = [
        points(ranks[some], values[some], SIMULATION, "Gram matrix"),
        line(
            [0.5, len(values) + 0.5],
            [ROUNDING] * 2,
            MUTED,
            "zero, to rounding",
            dash="dot",
            width=1,
        ),
    ]
    axes = {
        "xaxis": axis("rank", dtick=max(len(values) // 6, 1)),
        "yaxis": _log_axis("eigenvalue", range=[-16.5, 3], dtick=5),
        "margin": {"l": 58},
    }
    return Chart("spectrum", "A zero is a dependence", data, axes, HEIGHT)


def price_chart(study: Study, penalty: Penalty) -> Chart:
    """H-4: the price of a unit, between what the last true unit and a spare one gain."""
    sizes, k0, units = study.sizes, study.teacher.k, study.units[:-1]
    gains = []
    if k0 - 1 in units:
        gains.append(("last true unit, mean gain", study.likelihood_ratios(k0 - 1).mean(axis=0), 0))
    if k0 in units:
        gains.append(("spare unit, largest gain", study.likelihood_ratios(k0).max(axis=0), 3))
    prices = [penalty.per_parameter(n) * regular_df(study.teacher.d) for n in sizes]
    data = [
        line(sizes, np.maximum(ratios / 2, 0.1), SERIES[colour], name) | {"mode": "lines+markers"}
        for name, ratios, colour in gains
    ]
    data.append(line(sizes, np.maximum(prices, 0.1), THEORY, "price of a unit", dash="dash"))
    heights = np.log10(np.concatenate([trace["y"] for trace in data]))
    limits = [min(np.floor(heights.min()), 0) - 0.1, max(np.ceil(heights.max()), 4) + 0.1]
    axes = {"xaxis": size_axis(sizes), "yaxis": _log_axis("log-likelihood", range=limits, nticks=7)}
    title = "The price must end up between the two gains"
    return Chart("price", title, data, axes | {"margin": {"l": 58}}, HEIGHT)


def set_chart(units: Array, bound: float, eta: float) -> Chart:
    """Where Θₖ lets a unit be. `units` holds the teacher's (b, w), a row each."""
    if units.shape[1] == 2:
        names, at = ("weight w", "bias b"), units[:, ::-1]
        hole = eta * np.array([-1, 1, 1, -1, -1]), bound * np.array([-1, -1, 1, 1, -1])
    else:
        names, at = ("weight w₁", "weight w₂, the others at 0"), units[:, 1:3]
        angles = np.linspace(0, 2 * np.pi, 41)
        hole = eta * np.cos(angles), eta * np.sin(angles)
    square = bound * np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
    data = [
        line(square[0], square[1], SIMULATION, f"within the bound, {bound:g}", width=1)
        | {"fill": "toself", "opacity": 0.5},
        line(*hole, SERIES[3], f"left out: ‖w‖ < η = {eta:g}", width=1.5)
        | {"fill": "toself", "fillcolor": BACKGROUND},
        points(at[:, 0], at[:, 1], THEORY, "the teacher's units", size=9),
    ]
    reach = 1.15 * np.abs(at).max(initial=bound)
    axes = {"xaxis": axis(names[0], (-reach, reach)), "yaxis": axis(names[1], (-reach, reach))}
    return Chart("set", "Where Θ_k lets a unit be", data, axes, HEIGHT)


def _log_axis(title: str, **more: object) -> Spec:
    return axis(title, type="log", minorloglabels="none") | more
