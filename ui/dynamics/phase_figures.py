"""The phase diagram, and the buttons that move over it."""

from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np

import core
from core.plots.numbers import significant
from core.plots.views import BACKGROUND, SERIES, TEXT, THEORY, Chart, Markup, axis, line, points
from core.recurrent.limits import NETWORK
from ui.dynamics.network_figures import gain_mark, heat_map
from ui.dynamics.studies import Section

_COLOURS = (BACKGROUND, THEORY, SERIES[2], SERIES[3])  # by phase
_NAMES = ("fixed point", "chaos", "two stable states", "alternating mean")
_HEIGHT = 320
_MOVES = {
    "Lower g": ("g", -0.5),
    "Raise g": ("g", 0.5),
    "Lower θ̄": ("theta_bar", -0.05),
    "Raise θ̄": ("theta_bar", 0.05),
}


def diagram(found: core.PhaseDiagram, net: core.RandomNetwork) -> Chart:
    gains, thresholds = found.gains, found.thresholds
    scale: list[list[object]] = [[phase / 3, colour] for phase, colour in enumerate(_COLOURS)]
    data = [heat_map(found.phase, gains, thresholds, scale, (0, 3)) | {"opacity": 0.35}]
    for phase in np.unique(found.phase):
        colour = _COLOURS[phase] if phase else "var(--grid)"
        data.append(line([None], [None], colour, _NAMES[phase]) | {"fill": "toself"})
    if found.critical_line.size:
        apart = np.pad(found.critical_line, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
        g, theta_bar = apart.reshape(-1, 2).T
        data.append(line(g, theta_bar, THEORY, "critical line, ρ = 1", width=2.5))
    here = points([net.g], [net.theta_bar], TEXT, "current setting", size=11)
    here["cliponaxis"] = False
    layout = {
        "xaxis": axis("gain g", (0, gains[-1])),
        "yaxis": axis("mean threshold θ̄", (thresholds[0], thresholds[-1])),
    }
    title = "Phases: click to go there"
    return Chart("phases", title, [*data, here], layout, _HEIGHT, pickable=True, span=5)


def branches(section: Section | None, net: core.RandomNetwork, top: float) -> Chart:
    """Two branches show bistability or alternation, and a break a first-order transition."""
    data = []
    if section:
        gains = np.repeat(section.gains, 2)
        uniform, off, on = (section.means[:, start].ravel() for start in range(3))
        extremes = np.append(off, on)
        data.append(points(np.tile(gains, 2), extremes, SERIES[2], "from all off or on", size=7))
        data.append(points(gains, uniform, THEORY, "from uniform", size=4))
    layout = {
        "xaxis": axis("gain g", (0, top)),
        "yaxis": axis("mean activity m", (-0.03, 1.03)),
        "shapes": [gain_mark(net.g)],
    }
    title = f"Where the mean ends, at θ̄ = {significant(net.theta_bar)}"
    return Chart("branches", title, data, layout, _HEIGHT, span=4)


def reading(net: core.RandomNetwork, section: Section | None) -> Markup:
    """What the theory says at the current setting."""
    theory = core.long_run(net)
    here = f"At g = {significant(net.g)}, θ̄ = {significant(net.theta_bar)}: "
    here += f"<b>{_NAMES[theory.phase]}</b>"
    if theory.radius is None:
        here += ". No single disc or exponent describes large networks here."
    else:
        here += f", with ρ = {theory.radius:.3f}."
    parts = [here, escape(str(section.transition)) if section else "Looking for the critical gain…"]
    if net.j_bar:
        parts.append("With J̄ ≠ 0, an eigenvalue can also lie outside the disc.")
    buttons = " ".join(f'<button type="button" data-pick="{m}">{m}</button>' for m in _MOVES)
    markup = "".join(f"<p>{part}</p>" for part in (*parts, buttons))
    return Markup("phase-reading", "In an infinite network", markup, span=3)


def picked(event: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, float]:
    """The gain and threshold that a click on the diagram, or a button beside it, asks for."""
    if event["view"] == "phases":
        wanted = {"g": round(20 * event["x"]) / 20, "theta_bar": round(event["y"], 2)}
    else:
        name, step = _MOVES[event["pick"]]
        wanted = {name: round(values[name] + step, 9)}
    return {
        name: float(min(max(value, NETWORK[name].low), NETWORK[name].high))
        for name, value in wanted.items()
    }
