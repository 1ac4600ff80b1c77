"""The charts and tables around the diagram."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ...activations import TANH, logistic
from ...arrays import Array
from ...backprop import Blame, Step, backprop_step
from ..diagram import MOST_SEPARATE_EDGES, Place, weight_name
from ..numbers import Rounded, significant
from ..views import MUTED, SERIES, TEXT, Chart, Table, axis, line, points


def error_curve(taken: Sequence[Step], mean_errors: Sequence[float]) -> Chart:
    each, mean = np.array([step.error for step in taken]), np.array(mean_errors)
    steps, top = np.arange(1, len(each) + 2), max(each.max(), mean.max(), 1e-12)
    up = axis("E", (0, 1.08 * top))
    if top > 30 * mean[0] > 0:  # it diverges: the first steps must not be flattened
        low, high = math.log10(mean[0]) - 1.5, math.log10(top) + 0.3
        up = axis("E", (low, high), type="log", dtick=math.ceil((high - low) / 4))
    curve = line(steps[: len(mean)], mean, TEXT, "Mean of all")
    return Chart(
        "errors",
        "Error before each step",
        [
            points(steps[:-1], each, SERIES[3], "This example"),
            curve | {"mode": "lines+markers", "marker": {"size": 4}},
        ],
        {
            "xaxis": axis("Step", (0.5, len(each) + 1.5), dtick=math.ceil(len(each) / 6)),
            "yaxis": up,
            "margin": {"l": 58},
        },
        height=140,
        span=4,
    )


def error_along(blame: Blame, resting: Blame) -> Chart:
    """E against one weight. The axes are those of `resting`, so they hold still during a drag."""
    step, w, before = blame.step, blame.weight, blame.step.error
    reach = max(2, 1.4 * abs(resting.updated - w), 1e-3 * abs(w))
    values = np.linspace(w - reach, w + reach, 61)
    errors, ends = blame.errors_at(values), values[[0, -1]]
    after, just_short = blame.errors_at([blame.updated, blame.updated + (w - blame.updated) / 100])
    verdict = "No move" if blame.updated == w else "Level" if after == before else "Downhill"
    if after > min(just_short, before) * (1 + 1e-12):
        verdict = "Overshoots" if after > before else "Past the lowest point"
    with np.errstate(all="ignore"):
        whole_step = step.updated.error(step.states[0], step.target, step.loss)

    at_rest = resting.errors_at(values)
    finite = np.append(at_rest[np.isfinite(at_rest)], resting.step.error)
    low, high = finite.min(), finite.max()
    margin = 0.15 * (high - low) if high - low > 1e-9 * high else 0.1 * (high or 1)
    digits = max(math.ceil(math.log10(high / margin + 1)) + 1, 3)  # enough to tell the ticks apart
    name = weight_name((blame.layer, blame.cell, blame.source), step.mlp.shape)
    return Chart(
        "along",
        "E along the selected weight",
        [
            line(values, errors, TEXT, "E"),
            line(ends, before + blame.gradient * (ends - w), SERIES[2], "Tangent", dash="dot"),
            line(np.array([w, blame.updated]), np.array([before, after]), SERIES[3], width=3),
            points(np.array([w]), np.array([before]), TEXT, "Before", size=12),
            points(np.array([blame.updated]), np.array([after]), SERIES[3], "After", size=8),
        ],
        {
            "xaxis": axis(name.capitalize(), ends.tolist()),
            "yaxis": axis("", (low - margin, high + margin), tickformat=f".{digits}~g"),
            "margin": {"l": max(58, 20 + 7 * digits)},
        },
        height=250,
        span=4,
        note=f"{verdict}: E changes by {_signed(after - before)} with this weight alone, "
        f"and by {_signed(whole_step - before)} with all.",
    )


def weights_table(step: Step, number: int, selected: Place, digits: int) -> Table:
    places = [(n, i, j) for n, w in enumerate(step.gradients) for i, j in np.ndindex(w.shape)]
    title = f"Every weight at step {number + 1}"
    if len(places) > MOST_SEPARATE_EDGES:
        places = [place for place in places if place[:2] == selected[:2]]
        title = f"The selected cell's weights at step {number + 1}"
    columns = step.mlp.weights, step.gradients, step.updated.weights
    rows = [
        [weight_name(place, step.mlp.shape)]
        + [Rounded(float(layers[place[0]][place[1:]]), digits + 3) for layers in columns]
        for place in places
    ]
    heads = ["Weight", "Before", "∂E/∂w", "After"]
    note = f"E = {significant(step.error, digits + 3)} before the step."
    return Table("weights", title, heads, rows, [places.index(selected)], note=note, span=6)


def cells_table(step: Step, number: int, digits: int) -> Table:
    columns = step.sums, step.states[1:], step.deltas
    rows = [
        [f"layer {layer + 1}, cell {cell + 1}"]
        + [Rounded(float(layers[layer][cell]), digits + 3) for layers in columns]
        for layer, sums in enumerate(step.sums)
        for cell in range(len(sums))
    ]
    return Table("cells", f"Every cell at step {number + 1}", ["Cell", *"syδ"], rows, span=6)


def steps_table(steps: Sequence[Step]) -> pd.DataFrame:
    """A row for each weight at each step, with the s, y and δ of the cell that it feeds."""
    rows = [
        (
            *(number, step.error, layer + 1, i + 1, j + 1),
            *(w[layer][i, j] for w in (step.mlp.weights, step.gradients, step.updated.weights)),
            *(values[layer][i] for values in (step.sums, step.states[1:], step.deltas)),
        )
        for number, step in enumerate(steps, start=1)
        for layer, gradient in enumerate(step.gradients)
        for i, j in np.ndindex(gradient.shape)
    ]
    columns = ["step", "error", "layer", "cell", "source", "weight", "gradient", "updated"]
    return pd.DataFrame(rows, columns=[*columns, "s", "y", "delta"])


def staircase(step: Step, place: Place) -> Chart:
    """E along one weight, if every cell were a sigmoid, and if every cell were a Heaviside step."""
    mlp = replace(step.mlp, activation="logistic", output_activation="logistic")
    smooth = backprop_step(mlp, step.states[0], step.target)
    blame = Blame(smooth, *place)
    values = blame.weight + np.linspace(-4, 4, 161)
    size = math.hypot(*np.concatenate(smooth.gradients, axis=None))
    highest = np.square(np.maximum(abs(step.target), abs(step.target - 1))).sum() / 2
    return Chart(
        "staircase",
        "No slope to descend",
        [
            line(values, blame.errors_at(values), SERIES[0], f"Sigmoid, k = {mlp.steepness:g}"),
            line(values, _heaviside_errors(blame, values), MUTED, "Heaviside step", dash="dot"),
            points([blame.weight], [smooth.error], TEXT, size=10),
        ],
        {
            "xaxis": axis(weight_name(place, mlp.shape).capitalize(), values[[0, -1]].tolist()),
            "yaxis": axis("E", (-0.05 * highest, 1.05 * highest)),
        },
        span=4,
        note=f"The whole gradient has length {significant(size, 2)}. Under the Heaviside step, E "
        "is flat between its jumps: every gradient is 0, and no weight would ever move.",
    )


def _heaviside_errors(blame: Blame, values: Array) -> Array:
    y = np.tile(blame.step.states[0], (len(values), 1))
    for layer, w in enumerate(blame.step.mlp.weights):
        below = np.column_stack([y, np.ones(len(y))])
        s = below @ w.T
        if layer == blame.layer:
            s[:, blame.cell] += (values - blame.weight) * below[:, blame.source]
        y = (s > 0).astype(float)
    errors: Array = np.square(y - blame.step.target).sum(axis=1) / 2
    return errors


def sigmoid_charts(steepness: float) -> list[Chart]:
    half = np.geomspace(1e-3, 4, 120)  # dense where a steep sigmoid turns
    s = np.concatenate([-half[::-1], [0], half])
    sigmoid = logistic(steepness)
    y, tanh = sigmoid.function(s), TANH.function(s)
    name, across = f"Sigmoid, k = {steepness:g}", {"xaxis": axis("Sum s", (-4, 4))}
    step = line([-4, 0, 0, 4], [0, 0, 1, 1], MUTED, "Heaviside step", dash="dot")
    return [
        Chart(
            "sigmoid",
            "The activation",
            [line(s, y, SERIES[0], name), line(s, tanh, SERIES[2], "tanh"), step],
            across | {"yaxis": axis("φ(s)", (-1.1, 1.1))},
            span=4,
            paired=True,
        ),
        Chart(
            "slope",
            "Its derivative",
            [
                line(s, sigmoid.slope(y), SERIES[0], f"k y (1 − y), at most {steepness / 4:g}"),
                line(s, TANH.slope(tanh), SERIES[2], "1 − y², at most 1"),
            ],
            across | {"yaxis": axis("φ′(s)", (0, max(2.6, 1.05 * steepness / 4)))},
            span=4,
            paired=True,
        ),
    ]


def _signed(change: float) -> str:
    return ("+" if 0 < change < math.inf else "") + significant(change, 3)
