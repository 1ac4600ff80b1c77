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
from ..views import SERIES, Chart
from ..wiring import wiring


def _network(mlp: MLP) -> list[Chart]:
    labels = [mlp.input_names, *[()] * (len(mlp.weights) - 1), mlp.output_names]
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
    return fit.fit_chart(recorder.scene, snapshot, bool(problem.is_test.any()), False, 240)


def _examples(problem: Problem) -> list[Chart]:
    """The page's picture of the examples, without the network."""
    data = problem.data
    if not data.classes and data.x.shape[1] > 2:
        raise InputError("A regression's examples are drawn only if it has one or two inputs.")
    chart = _fit_chart(problem, problem.network([1]))
    dots = [trace for trace in chart.data if trace.get("mode") == "markers"]
    return [replace(chart, title=f"Examples of {data.target_name}", data=dots)]


FIGURES: dict[type, dict[str, Callable[[Any], Sequence[Chart]]]] = {
    MLP: {"network": _network, "fit": _fit},
    Step: {"network": _step},
    Exercise: {"network": lambda exercise: _network(exercise.step.mlp)},
    Blame: {"error": lambda blame: [error_along(blame, blame)]},
    Run: {
        "errors": _errors,
        "fit": lambda run: _fit(run.mlp),
        "network": lambda run: _network(run.mlp),
    },
    Problem: {"examples": _examples},
    Dataset: {"examples": lambda data: _examples(Problem(data, test_share=0))},
}
