"""The home page's picture of each lab."""

from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..backprop import Dataset
from ..recurrent.summary import Summary
from ..selection import Regressor, Selection
from .ensemble import x_histogram
from .views import (
    BACKGROUND,
    MUTED,
    NEGATIVE,
    POSITIVE,
    SIMULATION,
    THEORY,
    Chart,
    axis,
    line,
    points,
)

_HEIGHT = 260


def activations(summary: Summary) -> Chart:
    chart = x_histogram(summary)
    layout = chart.layout | {"yaxis": axis("density")}
    title = f"Activations of {summary.networks:,} networks"
    return replace(chart, title=title, layout=layout, height=_HEIGHT, span=12, paired=False)


def boundary(data: Dataset, across: Array, up: Array, outputs: Array) -> Chart:
    surface = {"type": "heatmap", "x": across, "y": up, "zsmooth": "best", "opacity": 0.3}
    surface |= {"z": np.float32(outputs), "showscale": False}
    surface |= {"colorscale": [[0, NEGATIVE], [0.5, BACKGROUND], [1, POSITIVE]]}
    classes = [
        points(data.x[data.y == k, 0], data.x[data.y == k, 1], colour, f"class {name}", size=5)
        for k, (name, colour) in enumerate(zip(data.classes, (NEGATIVE, POSITIVE), strict=True))
    ]
    layout = {
        "xaxis": axis("x₁", across[[0, -1]].tolist(), showgrid=False),
        "yaxis": axis("x₂", up[[0, -1]].tolist(), showgrid=False),
    }
    return Chart("surface", "A boundary, learnt", [surface, *classes], layout, _HEIGHT)


def chosen_fit(x: Array, y: Array, teacher: Regressor, choice: Selection) -> Chart:
    grid = np.linspace(-3, 3, 150)
    data = [
        points(x[:, 0], y, MUTED, "sample", size=4, opacity=0.5),
        line(grid, teacher.predict(grid[:, None]), THEORY, "truth", dash="dash"),
        line(grid, choice.predict(grid[:, None]), SIMULATION, "chosen fit"),
    ]
    title = f"BIC chooses {choice.k_hat} units; the truth has {teacher.k}"
    return Chart("fit", title, data, {"xaxis": axis("x", (-3, 3)), "yaxis": axis("y")}, _HEIGHT)
