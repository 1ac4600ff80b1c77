"""The mean field's phases, over the plane of g and θ̄ and along the gain."""

from collections.abc import Iterable
from html import escape

import numpy as np

from ...arrays import Array
from ...recurrent import LongRun, PhaseDiagram, RandomNetwork, Transition
from ..numbers import fixed, significant
from ..views import BACKGROUND, SERIES, TEXT, THEORY, Chart, Markup, axis, line, points
from .parts import area_key, gain_mark, heat_map

_COLOURS = (BACKGROUND, THEORY, SERIES[2], SERIES[3])  # by phase
_NAMES = ("fixed point", "chaos", "two stable states", "alternating mean")
_HEIGHT = 320


def diagram(found: PhaseDiagram, net: RandomNetwork) -> Chart:
    gains, thresholds = found.gains, found.thresholds
    data = [heat_map(found.phase, gains, thresholds, _COLOURS, top=3) | {"opacity": 0.35}]
    for phase in np.unique(found.phase):
        data.append(area_key(_COLOURS[phase] if phase else "var(--grid)", _NAMES[phase]))
    if found.critical_line.size:
        apart = np.pad(found.critical_line, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
        g, theta_bar = apart.reshape(-1, 2).T
        data.append(line(g, theta_bar, THEORY, "critical line, ρ = 1", width=2.5))
    here = points([net.g], [net.theta_bar], TEXT, "current setting", size=11)
    data.append(here | {"cliponaxis": False})
    layout = {
        "xaxis": axis("gain g", (0, gains[-1])),
        "yaxis": axis("mean threshold θ̄", (thresholds[0], thresholds[-1])),
    }
    title = "Phases: click to go there"
    return Chart("phases", title, data, layout, _HEIGHT, pickable=True, span=5)


def branches(gains: Array, means: Array, net: RandomNetwork) -> Chart:
    """From `long_run_means`. Two branches show bistability or alternation, a break a jump."""
    twice = np.repeat(gains, 2)
    uniform, off, on = (means[:, start].ravel() for start in range(3))
    data = [
        points(np.tile(twice, 2), np.append(off, on), SERIES[2], "from all off or on", size=7),
        points(twice, uniform, THEORY, "from uniform", size=4),
    ]
    layout = {
        "xaxis": axis("gain g", (0, gains[-1])),
        "yaxis": axis("mean activity m", (-0.03, 1.03)),
        "shapes": [gain_mark(net.g)],
    }
    title = f"Where the mean ends, at θ̄ = {significant(net.theta_bar)}"
    return Chart("branches", title, data, layout, _HEIGHT, span=4)


def reading(
    net: RandomNetwork, theory: LongRun, change: Transition, moves: Iterable[str]
) -> Markup:
    """What the theory says at the current setting, with a button for each of `moves`."""
    here = f"At g = {significant(net.g)}, θ̄ = {significant(net.theta_bar)}: "
    here += f"<b>{_NAMES[theory.phase]}</b>"
    if theory.radius is None or theory.exponent is None:
        here += ". No single disc or exponent describes large networks here."
    else:
        here += f", with ρ = {fixed(theory.radius, 3)}."
        if (largest := float(np.exp(theory.exponent))) > theory.radius + 1e-3:
            here += f" An eigenvalue lies outside the disc, at |λ| = {fixed(largest, 3)}."
    buttons = " ".join(f'<button type="button" data-pick="{m}">{m}</button>' for m in moves)
    markup = "".join(f"<p>{part}</p>" for part in (here, escape(str(change)), buttons))
    return Markup("phase-reading", "In an infinite network", markup, span=3)
