"""The pictures and the table of one network."""

import math

import numpy as np

import core
from core.arrays import Array
from core.plots.exports import Cell
from core.plots.numbers import Measured, Rounded, fixed
from core.plots.views import (
    BACKGROUND,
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
from core.recurrent.limits import NETWORK
from ui.dynamics.framing import Limits
from ui.dynamics.watch import Portrait
from ui.kit import address

_CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 73)).astype(np.complex64)
_FINEST_ERROR = 1e-4


def summary(now: Portrait, loss: core.StabilityLoss | str | None, steps: int) -> Table:
    """`steps` is the length of the whole run, which `now` may be only the start of."""
    radius, run = now.theory.radius, now.watch.steps
    rows: list[list[Cell]] = [
        ["Regime", str(now.regime).capitalize()],
        ["Lyapunov exponent", _exponent(now.exponent, now.exponent_error)],
        ["Mean field, ln ρ", now.theory.phase.name.lower() if radius is None else _log(radius)],
        ["Largest |λ|", Rounded(now.spectrum.radius, 3)],
        *_loss_rows(loss),
    ]
    note = f"From t = {run // 2:,} to {run:,}, {now.regime.evidence}."
    if run < steps:
        note += f" The run to {steps:,} follows."
    elif now.regime.name == "undecided":
        note += " More steps may settle it."
    columns = [f"Seed {now.watch.seed}", f"N = {now.watch.net.n_neurons}"]
    return Table("regime", "This network", columns, rows, marked=[0], note=note, span=4)


def activity(now: Portrait) -> Chart:
    times, size = _times(now), now.watch.net.n_neurons
    shades = (255 * now.last_states.T).round().astype(np.uint8)
    data = [shading(shades, times, np.arange(size))]
    layout = {"xaxis": _time_axis(times), "yaxis": axis("neuron", (-0.5, size - 0.5), nticks=3)}
    key = line([None], [None], SIMULATION, "active, x = 1") | {"fill": "toself"}
    return Chart("activity", "Every neuron", [*data, key], layout, _height(215), span=6)


def traces(now: Portrait, neurons: Array) -> Chart:
    times = _times(now)
    data = [
        line(times, now.last_states[:, neuron], SERIES[colour], f"neuron {neuron}", width=1.2)
        for neuron, colour in zip(neurons, (0, 2, 3), strict=False)
    ]
    data.append(line(times, now.last_states.mean(axis=1), TEXT, "mean activity m"))
    layout = {"xaxis": _time_axis(times), "yaxis": axis("activation x", (-0.03, 1.03))}
    return Chart("traces", "A few neurons, and the mean", data, layout, _height(215), span=6)


def return_map(now: Portrait, limits: Limits) -> Chart:
    means = now.last_means.astype(np.float32)
    pairs = np.column_stack([means[:-1], means[1:]])
    period = now.regime.period
    m, after = (pairs[-period:] if period else pairs).T
    data = [
        line(limits, limits, MUTED, "no change", dash="dot", width=1),
        points(m, after, SIMULATION, "simulation", size=7 if period else 3),
    ]
    layout = {
        "xaxis": axis("mean activity m(t)", limits, nticks=4),
        "yaxis": axis("m(t + 1)", limits, nticks=4),
        "margin": {"l": 62},
    }
    return Chart("return-map", "Return map", data, layout, _height(290), span=4, paired=True)


def spectrum(now: Portrait, end: float) -> Chart:
    # Rounded and in order, the glance's and the whole run's are often the same, and drawn once.
    eigenvalues = np.unique(now.spectrum.eigenvalues.round(4) + 0j).astype(np.complex64)
    radius = now.theory.radius
    data = [line(_CIRCLE.real, _CIRCLE.imag, TEXT, "|λ| = 1", width=1)]
    if radius is not None:
        disc = radius * _CIRCLE
        data.append(line(disc.real, disc.imag, THEORY, f"mean field, ρ = {fixed(radius, 2)}"))
    else:
        data.append(line([None], [None], BACKGROUND, f"no disc: {now.theory.phase.name.lower()}"))
    data.append(points(eigenvalues.real, eigenvalues.imag, SIMULATION, size=4))
    layout = {
        "xaxis": axis("real part of λ", (-end, end)),
        "yaxis": axis("imaginary part", (-end, end), scaleanchor="x"),
    }
    where = "a fixed point" if now.spectrum.at_fixed_point else "the last step"
    title = f"Jacobian at {where}"
    return Chart("spectrum", title, data, layout, _height(290), span=4, paired=True)


def shading(shades: Array, x: Array, y: Array) -> Spec:
    """An image of bytes, from the background at 0 to the simulation's colour at 255."""
    return heat_map(shades, x, y, [[0, BACKGROUND], [1, SIMULATION]], (0, 255))


def heat_map(z: Array, x: Array, y: Array, scale: list[list[object]], ends: Limits) -> Spec:
    """`x` and `y` are evenly spaced, and give the middles of the cells."""
    places = {"x0": x[0], "dx": x[1] - x[0], "y0": y[0], "dy": y[1] - y[0]}
    colours = {"colorscale": scale, "zmin": ends[0], "zmax": ends[1], "showscale": False}
    return {"type": "heatmap", "z": z, "hoverinfo": "x+y"} | places | colours


def gain_mark(g: float) -> Spec:
    """A dotted line at the current gain."""
    place = {"x0": g, "x1": g, "y0": 0, "y1": 1, "yref": "paper"}
    return {"type": "line", "line": {"color": TEXT, "width": 1, "dash": "dot"}} | place


def _times(now: Portrait) -> Array:
    """Counted back from the end, so that the axis is the same for a glance and a whole run."""
    return np.arange(1 - len(now.last_states), 1, dtype=np.float32)


def _exponent(value: float, error: float) -> Cell:
    if value == -math.inf:
        return "−∞"
    return Measured(value, error) if error >= _FINEST_ERROR else Rounded(value, 4)


def _log(radius: float) -> Cell:
    return Rounded(math.log(radius), 3) if radius else "−∞"


def _loss_rows(loss: core.StabilityLoss | str | None) -> list[list[Cell]]:
    label = "Stability lost at g"
    if loss is None:
        return [[label, f"none to {NETWORK['g'].high:,.0f}"], ["Bifurcation", "none"]]
    if isinstance(loss, str):
        return [[label, loss], ["Bifurcation", "…"]]
    return [[label, loss.gain], ["Bifurcation", loss.bifurcation]]


def _time_axis(times: Array) -> Spec:
    return axis("time, from the end of the run", (times[0], times[-1]))


def _height(usual: int) -> int:
    """Heights grow with the type, and a projector has no more room."""
    return round(0.82 * usual) if address.presenting() else usual
