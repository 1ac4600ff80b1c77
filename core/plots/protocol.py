"""The published protocol as a film: one network in slow motion, then the others ever faster."""

from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Array
from ..recurrent.protocol import Played, Watched
from ..recurrent.summary import X_EDGES
from .ensemble import CHOSEN, bin_masses
from .views import (
    BACKGROUND,
    MUTED,
    NEGATIVE,
    POSITIVE,
    SIMULATION,
    TEXT,
    THEORY,
    Chart,
    Spec,
    axis,
    line,
    points,
)

FRAMES_A_SECOND = 5
_HEIGHT = 340
_OTHER_NEURONS = 5  # whose course is drawn behind that of the neuron read
_SMOOTH_FROM = 100  # networks, after which the histogram is worth comparing with the theory


class Stage(NamedTuple):
    network: Watched
    action: Literal["draw", "start", "run", "read", "drop"]
    time: int


def stages(played: Played) -> list[Stage]:
    """One for each frame. A stage that is held is the same object several times."""
    film, t_m = [], played.t_m
    for network in played.watched:
        hold, steps = {1: (7, 12), 2: (3, 5), 3: (2, 0), 4: (1, 0)}.get(network.number, (0, 0))
        times = np.unique(np.linspace(1, t_m, min(steps, t_m)).round().astype(int)).tolist()
        film += [Stage(network, "draw", 0)] * hold + [Stage(network, "start", 0)] * hold
        film += [Stage(network, "run", time) for time in times]
        film += [Stage(network, "read", t_m)] * hold
        film += [Stage(network, "drop", t_m)] * max(hold, 2 if network.number < 12 else 1)
    return film


def caption(stage: Stage) -> str:
    network, action, time = stage
    return {
        "draw": "Draw its weights and thresholds",
        "start": "Start it from uniform activations",
        "run": f"Run it: t = {time}",
        "read": f"Read neuron 1: x = {network.activity[-1, 0]:.2f}",
        "drop": "Drop x into the histogram" if network.number < 5 else "And again, faster",
    }[action]


def charts(played: Played, stage: Stage) -> list[Chart]:
    return [_network(stage), _course(stage, played.t_m), _histogram(stage, played)]


def _network(stage: Stage) -> Chart:
    network, action, time = stage
    size = network.activity.shape[1]
    angles = 2 * np.pi * np.arange(size, dtype=np.float32) / size
    across, up = np.cos(angles), np.sin(angles)

    def links(chosen: Array, colour: str, name: str) -> Spec:
        gaps = np.full((chosen.sum(), 1), np.nan, np.float32)
        x, y = (np.hstack([places[network.links[chosen]], gaps]).ravel() for places in (across, up))
        return line(x, y, colour, name, width=1) | {"opacity": 0.5, "hoverinfo": "skip"}

    shades = network.activity[time] * (action != "draw")
    style: Spec = {"colorscale": [[0, BACKGROUND], [1, TEXT]], "cmin": 0, "cmax": 1}
    neurons = points(across, up, shades, size=7, line={"color": MUTED, "width": 0.5}, **style)
    data = [
        links(network.excites, POSITIVE, "J > 0"),
        links(~network.excites, NEGATIVE, "J < 0"),
        neurons | {"hoverinfo": "skip"},
        points([1], [0], CHOSEN, "neuron 1", symbol="circle-open", size=16, line={"width": 3}),
    ]
    hidden = axis("", (-1.15, 1.15), visible=False, fixedrange=True)
    layout = {"xaxis": hidden, "yaxis": hidden | {"scaleanchor": "x"}}
    layout["margin"] = dict.fromkeys("lrtb", 0)
    note = f"{size} neurons, filled when active, and the {len(network.links)} strongest weights."
    title = f"Network {network.number:,}"
    return Chart("network", title, data, layout, _HEIGHT, span=4, paired=True, note=note)


def _course(stage: Stage, t_m: int) -> Chart:
    network, action, time = stage
    own, *others = network.activity[: time + (action != "draw"), : _OTHER_NEURONS + 1].T
    times = np.arange(len(own), dtype=np.float32)
    data = [line(times, other, MUTED, width=1) | {"opacity": 0.4} for other in others]
    data[0]["name"] = "some others"
    data += [line(times, own, CHOSEN, "neuron 1"), points(times[-1:], own[-1:], CHOSEN, size=11)]
    end = max(t_m, 1)
    layout = {
        "xaxis": axis("time t", (-0.04 * end, 1.04 * end)),
        "yaxis": axis("activation x", (-0.04, 1.04)),
    }
    return Chart("course", f"Its run to t = {t_m}", data, layout, _HEIGHT, span=4)


def _histogram(stage: Stage, played: Played) -> Chart:
    network, action, _ = stage
    count = network.number - (action != "drop")
    counts, _ = np.histogram(played.readings[:count], X_EDGES)
    heights = np.float32(np.append(counts, counts[-1]))
    data = [line(X_EDGES, heights, SIMULATION, "read", width=1, shape="hv") | {"fill": "tozeroy"}]
    expected = count * bin_masses(played.law)
    if count >= _SMOOTH_FROM:
        data.append(line((X_EDGES[1:] + X_EDGES[:-1]) / 2, expected, THEORY, "mean field"))
    top = max(6, 1.2 * counts.max(), 1.2 * expected.max())
    if action in ("read", "drop"):
        x = played.readings[network.number - 1]
        bar = counts[np.searchsorted(X_EDGES[1:-1], x, side="right")]
        marker = points([x], [bar if action == "drop" else 0.95 * top], CHOSEN, size=11)
        data.append(marker | {"cliponaxis": False})
    layout = {"xaxis": axis("activation x", (0, 1)), "yaxis": axis("networks", (0, top))}
    title = f"{count:,} read"
    return Chart("readings", title, data, layout, _HEIGHT, span=4, paired=True)
