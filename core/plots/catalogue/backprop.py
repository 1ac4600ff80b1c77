"""The figures of perceptrons, their steps and their training."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...backprop import MLP, Blame, Dataset, Exercise, Problem, Run, Step
from ...limits import InputError
from ..numbers import significant
from ..stepper.charts import error_along
from ..training import curves, fit
from ..training.plane import Plane
from ..training.scene import Recorder
from ..views import BACKGROUND, SERIES, TEXT, Chart, axis, plain, points
from ..wiring import wiring


def _network(mlp: MLP) -> list[Chart]:
    # A class named "1" would look like the constant cell.
    outputs = [f"class {name}" if name.isdigit() else name for name in mlp.output_names]
    labels = [mlp.input_names, *[()] * (len(mlp.weights) - 1), outputs]
    title = f"A {'–'.join(map(str, mlp.shape))} perceptron"
    return [wiring(mlp.weights, labels, title)]


def _step(step: Step) -> list[Chart]:
    title = f"Before the step: E = {significant(step.error)}"
    if step.target.ndim > 1:  # in a batch, a cell has no single state
        return [replace(_network(step.mlp)[0], title=title)]
    labels = [[f"y = {significant(y, 3)}" for y in layer] for layer in step.states]
    for texts, deltas in zip(labels[1:], step.deltas, strict=True):
        texts[:] = [f"{y}, δ = {significant(d, 3)}" for y, d in zip(texts, deltas, strict=True)]
    return [wiring(step.mlp.weights, labels, title)]


def _exercise(exercise: Exercise) -> list[Chart]:
    """What the student is given, and none of the answers."""
    step = exercise.step
    inputs = [f"x = {significant(x)}" for x in step.states[0]]
    targets = [f"target c = {significant(c)}" for c in step.target]
    labels = [inputs, *[[]] * (len(step.mlp.weights) - 1), targets]
    return [wiring(step.mlp.weights, labels, _network(step.mlp)[0].title)]


def _error_along(blame: Blame) -> list[Chart]:
    chart = error_along(blame, blame)
    y_axis = chart.layout["yaxis"] | axis("error E")
    return [replace(chart, layout=chart.layout | {"yaxis": y_axis})]


def _errors(run: Run) -> list[Chart]:
    epochs, errors = np.arange(run.epochs + 1), {"Train": run.errors.tolist()}
    title = "Error along the run"
    return [curves.log_chart("learning", title, "Mean E", epochs, errors, SERIES, run.epochs, 240)]


def _fit(mlp: MLP) -> list[Chart]:
    if not (mlp.preparation and mlp.preparation.built_in):
        raise InputError('The figure "fit" needs a network from a Problem on a built-in data set.')
    problem = Problem.of(mlp)
    return [_fit_chart(problem, problem.from_data_units(mlp))]


def _fit_chart(problem: Problem, mlp: MLP) -> Chart:
    recorder = Recorder(problem, Plane(problem), mlp)
    snapshot = recorder.snapshot(0, mlp.packed())
    has_test = bool(problem.is_test.any())
    chart = fit.fit_chart(recorder.scene, snapshot, has_test, False, 240)
    if has_test and not any(trace.get("name") == "Test" for trace in chart.data):
        # The page explains the outline in a note, which a figure does not have.
        key = points([None], [None], BACKGROUND, "Test", line={"color": TEXT, "width": 1.3})
        chart = replace(chart, data=[*chart.data, key])
    if chart.data[0].get("showscale"):  # the colour bar stands where the legend would
        legend = {"x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}
        chart = replace(chart, layout=chart.layout | {"legend": legend})
    return chart


def _examples(problem: Problem) -> list[Chart]:
    """The page's picture of the examples, without the network."""
    data = problem.data
    if not data.classes and data.x.shape[1] > 2:
        raise InputError("A regression's examples are drawn only if it has one or two inputs.")
    chart = _fit_chart(problem, problem.network([1]))
    dots = [trace for trace in chart.data if trace.get("mode") == "markers"]
    if chart.data[0].get("showscale"):  # the colour bar belongs to the surface, which is left out
        bar = chart.data[0]["colorbar"] | {"title": {"text": plain(data.target_name)}}
        dots[0]["marker"] |= {"showscale": True, "colorbar": bar}
    if not data.classes and not problem.is_test.any():  # "Train" would have no counterpart
        dots[0]["name"] = ""
    return [replace(chart, title="The examples", data=dots)]


FIGURES: dict[type, dict[str, Callable[[Any], Sequence[Chart]]]] = {
    MLP: {"network": _network, "fit": _fit},
    Step: {"network": _step},
    Exercise: {"network": _exercise},
    Blame: {"error": _error_along},
    Run: {
        "errors": _errors,
        "fit": lambda run: _fit(run.mlp),
        "network": lambda run: _network(run.mlp),
    },
    Problem: {"examples": _examples},
    Dataset: {"examples": lambda data: _examples(Problem(data, test_share=0))},
}
