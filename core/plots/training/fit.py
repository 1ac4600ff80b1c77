"""The main picture: a decision surface, a fitted curve, or predictions against observations."""

import numpy as np

from ...arrays import Array
from ..views import (
    BACKGROUND,
    MUTED,
    NEGATIVE,
    POSITIVE,
    SERIES,
    TEXT,
    Chart,
    Spec,
    axis,
    line,
    plain,
    points,
)
from .curves import score_title
from .scene import Scene, Snapshot

_SHADES = 20  # of each class, when there are more than two
_SYMBOLS = ("circle", "square", "triangle-up")
_DIVERGING = [[0, NEGATIVE], [0.5, BACKGROUND], [1, POSITIVE]]


def fit_traces(scene: Scene, now: Snapshot) -> dict[int, Spec]:
    """What changes in the chart's traces from one frame to the next."""

    def image(values: Array) -> Array:
        rows = values.reshape(-1, scene.size)
        return rows if len(rows) > 1 else np.tile(rows, (2, 1))

    if len(scene.classes) > 2:
        best, chance = now.outputs.max(axis=1), 100 / len(scene.classes)
        shade = np.rint((_SHADES - 1) * (best - chance).clip(0) / (100 - chance))
        z = (_SHADES * now.outputs.argmax(axis=1) + shade).astype(np.uint8)
        return {0: {"z": image(z), "customdata": image(best)}}
    y = now.outputs[:, 0]
    if scene.kind == "agreement":
        return {0: {"y": y[: len(scene.train)]}, 1: {"y": y[len(scene.train) :]}}
    return {2: {"y": y}} if scene.kind == "curve" else {0: {"z": image(y)}}


def fit_chart(scene: Scene, now: Snapshot, show_test: bool, sharp: bool, height: int) -> Chart:
    across, up = (np.array(ends) for ends in scene.limits)
    sets = [(scene.train, "Train", BACKGROUND), (scene.test, "Test", TEXT)]
    if scene.kind == "classes":
        data = [_heatmap(scene) | _class_shading(len(scene.classes), sharp)]
        for rows, name, outline in sets[: 1 + show_test]:
            for index, label in enumerate(scene.classes):
                dots = _dots(rows[rows[:, 2] == index], _colour(index, len(scene.classes)), outline)
                dots["marker"]["symbol"] = _SYMBOLS[index % len(_SYMBOLS)]
                data.append(dots | {"name": _class_name(scene, label) * (name == "Train")})
    elif scene.kind == "surface":
        low, high = scene.target_limits
        shading = {"zmin": low, "zmax": high, "colorscale": _DIVERGING, "showscale": True}
        shading |= {"colorbar": {"thickness": 8, "outlinewidth": 0, "xpad": 2}}
        data = [_heatmap(scene) | shading | {"hovertemplate": "%{z:.5g}<extra></extra>"}]
        for rows, _, outline in sets[: 1 + show_test]:
            data.append(_dots(rows, rows[:, 2], TEXT if outline == TEXT else MUTED))
            data[-1]["marker"] |= {"cmin": low, "cmax": high, "colorscale": _DIVERGING}
    else:
        data = [
            _dots(scene.train, SERIES[0], BACKGROUND) | {"name": "Train"},
            _dots(scene.test, SERIES[3], TEXT) | {"name": "Test" * show_test, "visible": show_test},
            line(np.linspace(across[0], across[1], scene.size), [], TEXT, "Network", width=2.5)
            if scene.kind == "curve"
            else line(across, up, MUTED, "Exact", dash="dot"),
        ]
    still = {"showgrid": False, "zeroline": False}
    layout: Spec = {
        "xaxis": axis(plain(scene.titles[0]), across.tolist(), **still),
        "yaxis": axis(plain(scene.titles[1]), up.tolist(), **still),
        "uirevision": str(scene.limits),
    }
    if scene.has_a_row_per_class:
        layout["yaxis"] |= {"showticklabels": False, "ticks": ""}
    has_legend = scene.kind in ("curve", "agreement")
    note = scene.note + " Test points have a heavy outline." * (show_test and not has_legend)
    for index, changes in fit_traces(scene, now).items():
        data[index] |= changes
    return Chart(
        "fit", score_title(scene, now), data, layout, height=height, span=5, note=note.strip()
    )


def _class_name(scene: Scene, label: str) -> str:
    """A bare "0" or "1" in a legend would not say what it is."""
    return plain(f"{scene.target_name[:20]} = " * label.isdigit() + label[:20])


def _colour(index: int, classes: int) -> str:
    return (NEGATIVE, POSITIVE)[index] if classes == 2 else SERIES[index % len(SERIES)]


def _dots(rows: Array, colour: str | Array, outline: str) -> Spec:
    edge = {"color": outline, "width": 1.3 if outline == TEXT else 0.7}
    return points(rows[:, 0], rows[:, 1], colour, line=edge) | {"hoverinfo": "skip"}


def _heatmap(scene: Scene) -> Spec:
    (left, right), (bottom, top) = scene.limits
    place: Spec = {"x0": left, "dx": (right - left) / (scene.size - 1), "y0": bottom}
    place["dy"] = (top - bottom) / (scene.size - 1)
    if scene.has_a_row_per_class:  # two rows fill the chart
        place |= {"y0": bottom, "dy": top - bottom}
    return place | {
        "type": "heatmap",
        "zsmooth": "fast",
        "opacity": 0.55,
        "showscale": False,
    }


def _class_shading(classes: int, sharp: bool) -> Spec:
    if classes == 2:
        scale = [[0, NEGATIVE], [0.5, NEGATIVE], [0.5, POSITIVE], [1, POSITIVE]]
        hover = "Output %{z} %<extra></extra>"
        return {
            "zmin": 0,
            "zmax": 100,
            "colorscale": scale if sharp else _DIVERGING,
            "hovertemplate": hover,
        }
    scale = []
    for index in range(classes):
        colour = _colour(index, classes)
        scale += [
            [index / classes, colour if sharp else BACKGROUND],
            [(index + 1) / classes, colour],
        ]
    hover = "Likeliest class %{customdata} %<extra></extra>"
    return {
        "zmin": -0.5,
        "zmax": classes * _SHADES - 0.5,
        "colorscale": scale,
        "hovertemplate": hover,
    }
