"""The paper's one-unit example, fitted with two: flat valleys, and a unit melting into β."""

from functools import partial

import numpy as np

import core
from core.arrays import Array
from core.plots.exports import Cell
from core.plots.numbers import Rounded, fixed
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
from core.selection import identifiability as example
from core.selection.identifiability import MELTING_B, ONE_UNIT, TRUE_W
from ui import jobs
from ui.kit.board import board
from ui.kit.widget import Event
from ui.selection.experiment import Experiment, download_sample
from ui.selection.fields import A_REACH, W_REACH
from ui.selection.fields import IDENTIFIABILITY as settings
from ui.selection.running import SLOT, offer
from ui.selection.sample_figures import GRID, REACH, cloud, curve
from ui.site import layout

_A = np.linspace(-A_REACH, A_REACH, 75)
_W = np.linspace(0, W_REACH, 81)
_BETA = np.linspace(-1.3, 1.3, 75)
_Y_LIMITS = (-3.2, 3.2)
_HEIGHT = 325
_SHADED = (-1000, -100, -10, 0, 10)  # gains, shaded by their inverse hyperbolic sine


def valley_controls() -> tuple[str, ...]:
    own = {"twins": ("a2",), "silent": ("w2", "b2"), "free": ("a2", "w2", "b2")}
    return ("valley", *own[settings["valley"]])


def show_valley() -> None:
    a, b, w = _second_unit()
    x, y = _experiment().sample(settings["n"])
    valleys = [line([0, W_REACH], [0, 0], THEORY, "gives the true function", dash="dot")]
    if b == 0:
        valleys.append(line([TRUE_W] * 2, [-A_REACH, A_REACH], THEORY, dash="dot"))
    gains = example.split_surface(x, y, settings["sigma"], _A, b, _W)
    names = "second weight w₂", "second height a₂, with a₁ = a⁰ − a₂"
    note = (
        "Whole lines of parameters give the same function, so no sample can choose between "
        "them. Click the map to leave them."
    )
    surface = _surface(_W, _A, gains, valleys, (w, a), names, pickable=True)
    _draw(core.split_network(a, b, w), f"split_network(a={a}, b={b}, w={w})", x, y, surface, note)


def show_melting() -> None:
    a, w, eta = settings["a2"], settings["w2"], settings["eta"]
    network, (x, y) = core.melting_network(a, w), _experiment().sample(settings["n"])
    gains = example.melting_surface(x, y, settings["sigma"], _BETA, _A, w)
    ends = np.array([-A_REACH, A_REACH])
    betas = [core.melting_network(end, 0).beta for end in ends]
    valley = line(ends, betas, THEORY, f"β = −a₂ tanh {MELTING_B:g}", dash="dot", width=1)
    names = "second height a₂", "offset β"
    note = (
        f"|w₂| is below η = {eta:g}, so the theorem leaves this network out: its second unit is "
        "all but a constant, and can trade any height with β."
        if w < eta
        else "Lower w₂: the second unit flattens into a constant, and the peak stretches into a "
        f"valley. The theorem stops this at |w₂| = η = {eta:g}."
    )
    surface = _surface(_A, _BETA, gains, [valley], (a, network.beta), names)
    _draw(network, f"melting_network(a={a}, w={w})", x, y, surface, note)


def _second_unit() -> tuple[float, float, float]:
    a, b, w, valley = (settings[name] for name in ("a2", "b2", "w2", "valley"))
    return {"twins": (a, 0.0, TRUE_W), "silent": (0.0, b, w), "free": (a, b, w)}[valley]


def _leave_valley(event: Event) -> None:
    a, w = np.clip([event["y"], event["x"]], [-A_REACH, 0], [A_REACH, W_REACH]).round(2).tolist()
    settings.update(valley="free", a2=a, w2=w, b2=_second_unit()[1])


def _draw(
    network: core.Regressor, call: str, x: Array, y: Array, surface: Chart, note: str
) -> None:
    """Show `network`, which `call` builds in Python, beside the sample and the surface."""
    jobs.cancel(SLOT)
    units = network.unit_outputs(GRID)
    data = [
        cloud(x[:, 0], y, _Y_LIMITS),
        curve(units[:, 0], SERIES[2], "unit 1", width=1.5),
        curve(units[:, 1], SERIES[3], "unit 2", width=1.5),
        curve(network.predict(GRID), SIMULATION, "network", width=6) | {"opacity": 0.55},
        curve(ONE_UNIT.predict(GRID), THEORY, "truth", dash="dot"),
    ]
    axes = {"xaxis": axis("input x", (-REACH, REACH)), "yaxis": axis("output y", _Y_LIMITS)}
    gap = np.abs(network.predict(GRID) - ONE_UNIT.predict(GRID)).max()
    title = (
        "Two units, the same function" if gap < 1e-9 else f"Two units, {fixed(gap, 2)} off at most"
    )
    columns = ["Network", "β", "a₁", "w₁", "a₂", "b₂", "w₂", "Gain in log-likelihood"]
    own = (network.beta, network.a[0], TRUE_W, network.a[1], network.b[1], network.w[1, 0])
    gain = core.likelihood_gain(network, x, y, settings["sigma"])
    rows: list[list[Cell]] = [
        ["Truth", *(Rounded(value, 2) for value in (0, ONE_UNIT.a[0], TRUE_W)), "", "", "", ""],
        ["Two units", *(Rounded(value, 2) for value in (*own, gain))],
    ]
    board(
        "example",
        Chart("function", title, data, axes, _HEIGHT, span=6),
        surface,
        Table("parameters", "Parameters", columns, rows, note=note),
        on_pick=_leave_valley,
    )
    offer(partial(_take_away, _experiment(), len(y), call))


def _surface(
    x: Array,
    y: Array,
    gains: Array,
    valleys: list[Spec],
    place: tuple[float, float],
    names: tuple[str, str],
    pickable: bool = False,
) -> Chart:
    ticks = np.arcsinh(_SHADED)
    scale = {"tickvals": ticks, "ticktext": [fixed(gain, 0) for gain in _SHADED]}
    shades = {
        **{"type": "heatmap", "x": x, "y": y, "z": np.arcsinh(gains, dtype=np.float32)},
        **{"zmin": ticks[0], "zmax": ticks[-1], "zsmooth": "fast", "hoverinfo": "skip"},
        "colorscale": [[0, BACKGROUND], [-ticks[0] / np.ptp(ticks), SIMULATION], [1, TEXT]],
        "colorbar": scale | {"thickness": 10, "outlinecolor": MUTED, "xpad": 4, "ypad": 0},
    }
    edge = {"color": BACKGROUND, "width": 2}
    marker = points([place[0]], [place[1]], TEXT, "this network", size=13, line=edge)
    axes = {
        "xaxis": axis(names[0], (x[0], x[-1])),
        "yaxis": axis(names[1], (y[0], y[-1])),
        "margin": {"r": 64},
    }
    data = [shades, *valleys, marker | {"cliponaxis": False}]
    title = "Gain in log-likelihood over the truth"
    return Chart("surface", title, data, axes, _HEIGHT, pickable, span=6)


def _experiment() -> Experiment:
    return Experiment.of(settings.values | {"input_df": "gaussian"}, ONE_UNIT)


def _take_away(experiment: Experiment, n: int, call: str) -> None:
    layout.reproduce(
        f"{experiment.sample_code(n)}"
        f"network = core.{call}\n"
        f"gain = core.likelihood_gain(network, x, y, sigma={experiment.sigma})\n"
        "print(network, gain, sep='\\n')"
    )
    download_sample(experiment, n)
