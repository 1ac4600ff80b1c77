"""The home page's picture of each lab, computed by that lab."""

from dataclasses import replace
from functools import cache

import numpy as np

import core
from core.plots.views import (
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
from ui.recurrent import figures
from ui.recurrent.experiment import Experiment, summary_of
from ui.recurrent.fields import POOLED_NETWORKS

_HEIGHT = 260


@cache
def activations() -> Chart:
    experiment = Experiment(core.RandomNetwork(g=2.5), 20, POOLED_NETWORKS, pooled=True, seed=0)
    summary = summary_of(experiment, experiment.u_edges())
    chart = figures.x_histogram(summary, experiment.law)
    layout = chart.layout | {"yaxis": axis("density")}
    title = f"{experiment.values_read:,} activations"
    return replace(chart, title=title, layout=layout, height=_HEIGHT, span=12, paired=False)


@cache
def decision_surface() -> Chart:
    problem = core.Problem(core.make_dataset("moons", n=300, noise=0.1))
    first = problem.network((6, 3), "tanh")
    mlp = core.train(first, *problem.train, epochs=150, loss="cross_entropy").mlp
    x, labels = problem.data.x, problem.data.y
    across, up = np.linspace(x.min(axis=0) - 0.1, x.max(axis=0) + 0.1, 50).T
    grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    surface = {"type": "heatmap", "x": across, "y": up, "zsmooth": "best", "opacity": 0.3}
    surface |= {"z": mlp.predict(problem.encode(grid)).reshape(50, 50), "showscale": False}
    surface |= {"colorscale": [[0, NEGATIVE], [0.5, BACKGROUND], [1, POSITIVE]]}
    classes = [
        points(
            x[labels == label, 0],
            x[labels == label, 1],
            colour,
            f"class {problem.data.classes[label]}",
            size=5,
        )
        for label, colour in enumerate((NEGATIVE, POSITIVE))
    ]
    layout = {
        "xaxis": axis("x₁", across[[0, -1]].tolist(), showgrid=False),
        "yaxis": axis("x₂", up[[0, -1]].tolist(), showgrid=False),
    }
    return Chart("surface", "A boundary, learnt", [surface, *classes], layout, _HEIGHT)


@cache
def chosen_fit() -> Chart:
    teacher, sigma = core.TEACHERS["three-steps"], 0.4
    x, y = core.draw_sample(teacher, 400, sigma, 0)
    choice = core.select_hidden_units(x, y, sigma=sigma)
    grid = np.linspace(-3, 3, 150)
    data = [
        points(x[:, 0], y, MUTED, "sample", size=4, opacity=0.5),
        line(grid, teacher.predict(grid[:, None]), THEORY, "truth", dash="dash"),
        line(grid, choice.predict(grid[:, None]), SIMULATION, "chosen fit"),
    ]
    title = f"BIC chooses {choice.k_hat} units; the truth has {teacher.k}"
    return Chart("fit", title, data, {"xaxis": axis("x", (-3, 3)), "yaxis": axis("y")}, _HEIGHT)
