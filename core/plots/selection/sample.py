"""One growing sample: the fit against the truth, their units, and k̂ against n."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...selection import Regressor, Selection
from ..views import BACKGROUND, MUTED, SIMULATION, THEORY, Chart, Spec, axis, line, points

REACH = 3.2
GRID = np.linspace(-REACH, REACH, 161, dtype=np.float32)
HEIGHT = 250
HANDLE = 1.0  # past a unit's centre, where its height shows
MOST_MARKERS = 400  # beyond this, a browser draws a grid of counts much faster
_COLUMNS, _ROWS = 110, 56
_GREYS = [[0, "rgba(128,138,155,0)"], [1, "rgba(128,138,155,0.8)"]]


@dataclass(frozen=True)
class Slice:
    """The sample and the teacher seen along one input, with the others held at 0.

    Each point keeps its noise, and is moved onto the slice of the true function.
    """

    teacher: Regressor
    along: int
    x: Array  # as (n, d)
    y: Array
    y_limits: tuple[float, float]

    @property
    def inputs(self) -> Array:
        return on_axis(GRID, self.along, self.teacher.d)

    @property
    def points(self) -> tuple[Array, Array]:
        x, y, truth = self.x[:, self.along], self.y, self.teacher.predict
        if self.teacher.d > 1:
            y = y - truth(self.x) + truth(on_axis(x, self.along, self.teacher.d))
        return x.astype(np.float32), y.astype(np.float32)


def y_limits(teacher: Regressor, along: int, sigma: float) -> tuple[float, float]:
    truth = teacher.predict(on_axis(GRID, min(along, teacher.d - 1), teacher.d))
    margin = REACH * sigma + 0.05 * np.ptp(truth)
    return truth.min() - margin, truth.max() + margin


def cloud(x: Array, y: Array, y_limits: tuple[float, float]) -> Spec:
    """A sample, as markers or, when large, as the count of points in each small cell."""
    if len(x) <= MOST_MARKERS:
        return points(x, y, MUTED, "sample", size=4, opacity=0.6) | {"hoverinfo": "skip"}
    dx, dy = 2 * REACH / _COLUMNS, (y_limits[1] - y_limits[0]) / _ROWS
    column, row = np.floor((x + REACH) / dx), np.floor((y - y_limits[0]) / dy)
    inside = (column >= 0) & (column < _COLUMNS) & (row >= 0) & (row < _ROWS)
    counts = np.bincount((row * _COLUMNS + column)[inside].astype(int), minlength=_ROWS * _COLUMNS)
    shades = (255 * np.sqrt(counts / max(counts.max(), 1))).astype(np.uint8)
    return {
        "type": "heatmap",
        "name": "sample",
        "mode": "markers",  # for the legend
        "z": shades.reshape(_ROWS, _COLUMNS),
        **{"x0": dx / 2 - REACH, "dx": dx, "y0": y_limits[0] + dy / 2, "dy": dy},
        **{"zmin": 0, "zmax": 255, "colorscale": _GREYS, "showscale": False, "hoverinfo": "skip"},
    }


def curve(y: Array, colour: str, name: str = "", **style: object) -> Spec:
    """A function of the input, given on GRID."""
    return line(GRID, y.astype(np.float32), colour, name, **style)


def handle_places(teacher: Regressor, along: int) -> tuple[Array, Array]:
    """The units that have a handle in the picture, and its x: where b + w x is HANDLE."""
    w = teacher.w[:, along]
    units = np.flatnonzero(np.abs(HANDLE - teacher.b) < REACH * np.abs(w))
    return units, (HANDLE - teacher.b[units]) / w[units]


def fit_chart(view: Slice, choice: Selection, k: int, *, shows_truth: bool = True) -> Chart:
    n, inputs, teacher = choice.n, view.inputs, view.teacher
    units, x = handle_places(teacher, view.along)
    y = teacher.predict(on_axis(x, view.along, teacher.d))
    edge = {"color": BACKGROUND, "width": 1.5}
    handles = points(x, y, THEORY, "drag a true unit", size=12, line=edge)
    handles |= {"meta": "handles", "customdata": units.tolist(), "hoverinfo": "skip"}
    sample = cloud(*view.points, view.y_limits)
    truth = curve(teacher.predict(inputs), THEORY, f"truth, k⁰ = {teacher.k}", dash="dot")
    fit = curve(choice.predict(inputs, k), SIMULATION, f"fit, k = {k}", width=2.5)
    data = [sample, truth, fit, handles] if shows_truth else [sample, fit]
    which = f"The chosen fit, k̂ = {k}," if k == choice.k_hat else f"The best fit with k = {k}"
    row = list(choice.fits).index(k)
    flags = {"at the bound": choice.at_bound[row], "not converged": not choice.converged[row]}
    remarks = ", ".join(name for name, raised in flags.items() if raised)
    title = f"{which} to {n:,} points" + (f" ({remarks})" if remarks else "")
    layout = {"xaxis": _input_axis(view.along, teacher.d), "yaxis": axis("output y", view.y_limits)}
    return Chart("fit", title, data, layout, HEIGHT, span=7)


def units_chart(teacher: Regressor, fit: Regressor, along: int) -> Chart:
    """With one input, each unit's term; with more, the line on which it turns in a plane."""
    if teacher.d == 1:
        title, reach = "The true and the fitted units", 1.6 * np.abs(teacher.a).max(initial=0.5)
        y_axis = axis("a φ(b + w x)", (-reach, reach))
        true, fitted = _terms(teacher.canonical()), _terms(fit)
        if (np.abs(fitted[1]) > reach).any():
            title += ": some run off the axis"
    else:
        other = (along + 1) % teacher.d
        title = "Where their units turn, b + w·x = 0"
        y_axis = axis(f"input {other + 1}", (-REACH, REACH))
        true, fitted = (_turning_lines(each, [along, other]) for each in (teacher, fit))
    data = [line(*true, THEORY, "true", dash="dot"), line(*fitted, SIMULATION, "fitted", width=1.5)]
    layout = {"xaxis": _input_axis(along, teacher.d), "yaxis": y_axis}
    return Chart("fitted-units", title, data, layout, 200)


def trace_chart(k_hats: Mapping[int, int], choice: Selection, k0: int | None, most: int) -> Chart:
    """The choice at each n, and the one on show. `k0` is None while it is a secret."""
    data = [
        line([20, 20_000], [k0, k0], THEORY, "" if k0 is None else "true k⁰", dash="dot"),
        line(list(k_hats), list(k_hats.values()), SIMULATION, "chosen k̂", shape="hv"),
        points([choice.n], [choice.k_hat], SIMULATION, size=10),
    ]
    units = [each for each in (*choice.fits, most, k0) if each is not None]
    limits = (min(units) - 0.4, max(units) + 0.4)
    layout = {
        "xaxis": size_axis((20, 200, 2000, 20_000)),
        "yaxis": axis("hidden units", limits, dtick=1),
        "margin": {"l": 58},
    }
    return Chart("trace", "k̂ against n", data, layout, 228, span=5)


def size_axis(sizes: Sequence[int]) -> Spec:
    """A logarithmic axis that covers `sizes`, with a few of them as ticks."""
    limits = (math.log10(sizes[0]) - 0.08, math.log10(sizes[-1]) + 0.16)
    ticks = sizes[:: -math.ceil(len(sizes) / 5)]
    labels = [f"{n:,}" for n in ticks]
    return axis("sample size n", limits, type="log", tickvals=ticks, ticktext=labels, tickangle=0)


def on_axis(values: Array, along: int, d: int) -> Array:
    return np.outer(values, np.eye(d)[along])


def _input_axis(along: int, d: int) -> Spec:
    title = "input x" if d == 1 else f"input {along + 1}, the others at 0"
    return axis(title, (-REACH, REACH), dtick=2)


def _terms(network: Regressor) -> tuple[Array, Array]:
    x = GRID[::2]
    return as_one_trace(np.tile(x, (network.k, 1)), network.unit_outputs(x).T)


def _turning_lines(network: Regressor, plane: list[int]) -> tuple[Array, Array]:
    w = network.w[:, plane]
    norms = np.hypot(*w.T)
    seen = np.abs(network.b) < 2 * REACH * norms  # the others never cross the picture
    normal = w[seen] / norms[seen, None]
    nearest = -(network.b[seen] / norms[seen])[:, None] * normal
    ends = nearest[..., None] + 2 * REACH * (normal[:, ::-1] * [1, -1])[..., None] * [-1, 1]
    return as_one_trace(ends[:, 0], ends[:, 1])


def as_one_trace(x: Array, y: Array) -> tuple[Array, Array]:
    """Rows of curves end to end, with a gap after each."""
    gap = np.full((len(x), 1), np.nan)
    x, y = (np.hstack([rows, gap], dtype=np.float32).ravel() for rows in (x, y))
    return x, y
