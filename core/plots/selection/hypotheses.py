"""H-1 to H-4: each in plain words, with what was found and a picture of it."""

import math

import numpy as np

from ...arrays import Array
from ...selection import Penalty, Regressor, hypotheses, minimal_form
from ...selection.hypotheses import MOMENT_SIZES, ROUNDING, Check
from ..views import MUTED, SERIES, SIMULATION, THEORY, Chart, Spec, axis, line, points

MARKS = {"holds": "✓", "fails": "✗", "undecided": "?"}
_HEIGHT = 135
_STATEMENTS = {
    "H-1": "The function must determine its units, up to their order, signs and splitting.",
    "H-2": "The inputs must have a sixth moment.",
    "H-3": "The units' derivatives must be linearly independent (a numerical check, not a proof).",
    "H-4": "A unit's price must grow without limit, but more slowly than n.",
}
_SUBJECTS = {"H-1": "identifiable", "H-2": "light tails", "H-3": "independence", "H-4": "penalty"}


def units_chart(teacher: Regressor, check: Check) -> Chart:
    needed = minimal_form(teacher)
    data = [
        points(teacher.w[:, 0], teacher.b, SIMULATION, "units as written", size=7),
        points(needed.w[:, 0], needed.b, THEORY, "units needed", size=15, symbol="circle-open"),
    ]
    w, b = (1.3 * np.abs(part).max(initial=1) for part in (teacher.w[:, 0], teacher.b))
    axes = {"xaxis": axis("weight w on the first input", (-w, w)), "yaxis": axis("bias b", (-b, b))}
    return _chart("H-1", check, data, axes)


def moment_chart(means: Array, input_df: float | None, check: Check) -> Chart:
    sizes = MOMENT_SIZES
    data = [
        line(sizes, row, SIMULATION, "" if index else f"{len(means)} samples", width=1)
        for index, row in enumerate(means)
    ]
    if math.isfinite(moment := hypotheses.sixth_moment(input_df)):
        data.append(line(sizes[[0, -1]], [moment] * 2, THEORY, "E x⁶", dash="dot"))
    axes = {
        "xaxis": _log_axis("sample size n", dtick=1),
        "yaxis": _log_axis("mean of x⁶", nticks=4),
    }
    return _chart("H-2", check, data, axes)


def spectrum_chart(spectrum: Array | None, check: Check) -> Chart:
    values = np.maximum([] if spectrum is None else spectrum, ROUNDING / 1000)
    ranks = np.arange(1, len(values) + 1)
    some = np.unique(np.linspace(0, len(values) - 1, min(len(values), 100)).astype(int))
    data = [
        points(ranks[some], values[some], SIMULATION, "Gram matrix"),
        line([0.5, len(values) + 0.5], [ROUNDING] * 2, MUTED, "rounding", dash="dot", width=1),
    ]
    axes = {
        "xaxis": axis("rank", dtick=max(len(values) // 6, 1)),
        "yaxis": _log_axis("eigenvalue", range=[-16.5, 3], dtick=5),
    }
    return _chart("H-3", check, data, axes)


def penalty_chart(penalty: Penalty, check: Check) -> Chart:
    sizes = np.geomspace(20, 1e8, 40)
    prices = np.array([penalty.per_parameter(n) for n in sizes])
    prices /= prices[0] or 1
    data = [
        line(sizes, prices, THEORY, "a unit's price: must → ∞"),
        line(sizes, prices * sizes[0] / sizes, SERIES[3], "price / n: must → 0", dash="dash"),
    ]
    axes = {
        "xaxis": _log_axis("sample size n", range=[1.3, 8], dtick=2),
        "yaxis": _log_axis("against n = 20", range=[-2.1, 2.1], dtick=2),
    }
    return _chart("H-4", check, data, axes)


def _log_axis(title: str, **more: object) -> Spec:
    return axis(title, type="log", minorloglabels="none") | more


def _chart(name: str, check: Check, data: list[Spec], axes: Spec) -> Chart:
    title = f"{MARKS[check.verdict]} {name} ({_SUBJECTS[name]}): {check.verdict}"
    note = _STATEMENTS[name] if check.verdict == "holds" else check.finding
    layout = axes | {"margin": {"l": 58}}
    return Chart(name.lower(), title, data, layout, _HEIGHT, span=6, note=note)
