"""The main picture: a decision surface, a fitted curve, or predictions against observations."""

from dataclasses import dataclass

import numpy as np

import core
from core.arrays import Array
from core.plots.views import (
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
from ui.backprop.training.plane import Plane, evenly, padded_range

_MOST_POINTS = 500  # of each set
_SHADES = 20  # of each class, when there are more than two
_SYMBOLS = ("circle", "square", "triangle-up")
_DIVERGING = [[0, NEGATIVE], [0.5, BACKGROUND], [1, POSITIVE]]


@dataclass(frozen=True)
class Scene:
    """What holds still during a run. `train` and `test` have the columns across, up and target."""

    kind: str  # "classes", "surface", "curve" or "agreement"
    titles: list[str]
    limits: list[tuple[float, float]]
    size: int
    train: Array
    test: Array
    classes: tuple[str, ...]
    target_name: str
    target_limits: tuple[float, float]
    note: str

    @property
    def has_a_row_per_class(self) -> bool:
        """With one input, the vertical axis only sets the classes apart."""
        return bool(self.classes) and self.titles[1] == self.target_name


class Fit:
    """Computes the `scene`, and for each frame what changes in its chart's traces."""

    def __init__(self, problem: core.Problem, plane: Plane) -> None:
        self.problem, data = problem, problem.data
        kind = "classes" if data.classes else {1: "curve", 2: "surface"}.get(data.x.shape[1], "")
        size = {"classes": 64, "surface": 40}.get(kind, 160)
        titles, limits, places = list(plane.titles), list(plane.limits), plane.places
        self._shown = [
            evenly(np.flatnonzero(problem.is_test == wanted), _MOST_POINTS) for wanted in (0, 1)
        ]
        notes = ["A sample of the points is drawn."] * (sum(map(len, self._shown)) < len(data.y))
        if not kind:
            titles = [f"Observed {data.target_name}", "Predicted"]
            limits, places = [padded_range(data.y, 0.2)] * 2, np.column_stack([data.y, data.y])
            self._inputs = problem.encode(data.x[np.concatenate(self._shown)])
        else:
            self._inputs = plane.grid(size)
            notes += ["The points are projected on this slice."] * plane.is_projected
        if len(titles) == 1:
            titles, limits = [*titles, data.target_name], [*limits, padded_range(data.y)]
            places = np.column_stack([places, data.y])
        train, test = (np.column_stack([places[rows], data.y[rows]]) for rows in self._shown)
        self.scene = Scene(
            kind or "agreement",
            titles,
            limits,
            size,
            train,
            test,
            data.classes,
            data.target_name,
            padded_range(data.y),
            " ".join(notes),
        )

    def traces(self, mlp: core.MLP) -> dict[int, Spec]:
        scene, problem, outputs = self.scene, self.problem, mlp.predict(self._inputs)

        def image(values: Array, dtype: type = np.uint8) -> Array:
            rows: Array = values.reshape(-1, scene.size).astype(dtype)
            return rows if len(rows) > 1 else np.tile(rows, (2, 1))

        if len(scene.classes) == 2:
            return {0: {"z": image(np.rint(100 * outputs))}}
        if scene.classes:
            best, chance = outputs.max(axis=1), 1 / len(scene.classes)
            shade = np.rint((_SHADES - 1) * (best - chance) / (1 - chance))
            z = image(_SHADES * outputs.argmax(axis=1) + shade)
            return {0: {"z": z, "customdata": image(np.rint(100 * best))}}
        y = (problem.target_centre + problem.target_scale * outputs)[:, 0]
        if scene.kind == "surface":
            return {0: {"z": image(y, np.float64)}}
        if scene.kind == "curve":
            return {2: {"y": y}}
        return {0: {"y": y[: len(scene.train)]}, 1: {"y": y[len(scene.train) :]}}


def fit_chart(scene: Scene, show_test: bool, sharp: bool, height: int) -> Chart:
    """The chart that `Fit.traces` patches."""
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
    return Chart("fit", "", data, layout, height=height, span=5, note=note.strip())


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
        "z": [],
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
