"""The views around the stepper: the error curve, one weight's blame, the weights, the sigmoid."""

import math
from collections.abc import Callable, Iterable

import numpy as np

import core
from core.activations import TANH, logistic
from core.backprop.blame import Route
from core.plots.numbers import Rounded, significant
from core.plots.views import MUTED, SERIES, TEXT, Chart, Markup, Table, axis, line, points
from ui.backprop.diagram import MOST_SEPARATE_EDGES, Place, weight_name
from ui.backprop.stepper import mathml as m
from ui.backprop.stepper.formulas import E, Formulas, of_cell, of_weight, slope_of
from ui.backprop.stepper.frames import pick_name
from ui.backprop.stepper.walk import OUTPUT_DELTA, Move, Outline

_MOST_ROUTES = 4


def nearest_place(mlp: core.MLP, counted_from_one: tuple[int, int, int]) -> Place:
    """The selected weight, or the nearest one that this network has."""
    layer = min(counted_from_one[0], len(mlp.weights)) - 1
    cell, source = np.minimum(counted_from_one[1:], mlp.weights[layer].shape) - 1
    return layer, int(cell), int(source)


def error_curve(outline: Outline) -> Chart:
    each, mean = np.array([step.error for step in outline.steps]), np.array(outline.mean_errors)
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
            "xaxis": axis("Step", (0.5, len(each) + 0.5), dtick=math.ceil(len(each) / 6)),
            "yaxis": up,
            "margin": {"l": 58},
        },
        height=140,
        span=4,
    )


def error_along(blame: core.Blame, resting: core.Blame) -> Chart:
    """E against one weight. The axes are those of `resting`, so they hold still during a drag."""
    step, w, before = blame.step, blame.weight, blame.step.error
    reach = max(2, 1.4 * abs(resting.updated - w), 1e-3 * abs(w))
    values = np.linspace(w - reach, w + reach, 61)
    errors, ends = blame.errors_at(values), values[[0, -1]]
    after, just_short = blame.errors_at([blame.updated, blame.updated + (w - blame.updated) / 100])
    verdict = "No move" if blame.updated == w else "Downhill"
    if after > min(just_short, before) * (1 + 1e-12):
        verdict = "Overshoots" if after > before else "Past the lowest point"
    with np.errstate(all="ignore"):
        whole_step = step.updated.error(step.states[0], step.target, step.loss)

    at_rest = resting.errors_at(values)
    finite = np.append(at_rest[np.isfinite(at_rest)], resting.step.error)
    low, high = finite.min(), finite.max()
    margin = 0.15 * (high - low) if high - low > 1e-9 * high else 0.1 * (high or 1)
    digits = max(math.ceil(math.log10(high / margin + 1)) + 1, 3)  # enough to tell the ticks apart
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
            "xaxis": axis(weight_name(_place(blame), step.mlp.shape).capitalize(), ends.tolist()),
            "yaxis": axis("", (low - margin, high + margin), tickformat=f".{digits}~g"),
            "margin": {"l": max(58, 20 + 7 * digits)},
        },
        height=225,
        span=4,
        note=f"{verdict}: E changes by {_signed(after - before)} with this weight alone, "
        f"and by {_signed(whole_step - before)} with all.",
    )


@np.errstate(all="ignore")
def blame_chain(blame: core.Blame, number: int, digits: int) -> Markup:
    """The chain rule along the strongest routes to the error, and a finite-difference check."""
    step, place = blame.step, _place(blame)
    gradient, last = m.derivative(E, of_weight(place)), len(step.sums) - 1
    routes, count = blame.routes(_MOST_ROUTES), math.prod(step.mlp.shape[blame.layer + 2 :])
    lines = [
        m.worked(
            [gradient] * (count == 1) + [_chain(blame, route)],
            route.product,
            digits,
            _joined(m.product, route.factors),
        )
        for route in routes
    ]
    heading = "The chain of factors, from the weight's input to the error"
    if count > 1:
        parts = [route.product for route in routes]
        heading += f", along each of its {count:,} routes"
        if count > len(routes):
            parts.append(blame.gradient - sum(parts))
            heading += f" (the {len(routes)} strongest, then the rest as one term)"
        lines.append(m.worked([gradient], blame.gradient, digits, _joined(m.total, tuple(parts))))
    for cell in sorted({route.cells[-1] for route in routes}):
        lines.append(Formulas(step, digits).explain(Move(OUTPUT_DELTA, last, cell))[2][-1])

    selected = f'.network [data-pick="{pick_name(place)}"]'
    markup = (
        f"<style>{selected}.handle {{ stroke: var(--series-5) }}</style>"
        f'<div class="maths blame"><div><small>{heading}</small>{"".join(lines)}</div>'
        f"<div>{_check(blame, digits)}</div></div>"
    )
    title = (
        f"Blame at step {number + 1} for {weight_name(place, step.mlp.shape)}: "
        f"{significant(100 * blame.share, 3)} % of the squared gradient"
    )
    return Markup("blame", title, markup)


def weights_table(step: core.Step, number: int, selected: Place, digits: int) -> Table:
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
    return Table("weights", title, heads, rows, [places.index(selected)], note=note, span=8)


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
            span=6,
        ),
        Chart(
            "slope",
            "Its derivative",
            [
                line(s, sigmoid.slope(y), SERIES[0], f"k y (1 − y), at most {steepness / 4:g}"),
                line(s, TANH.slope(tanh), SERIES[2], "1 − y², at most 1"),
            ],
            across | {"yaxis": axis("φ′(s)", (0, max(2.6, 1.05 * steepness / 4)))},
            span=6,
        ),
    ]


def _signed(change: float) -> str:
    return ("+" if 0 < change < math.inf else "") + significant(change, 3)


def _place(blame: core.Blame) -> Place:
    return blame.layer, blame.cell, blame.source


def _joined(
    join: Callable[[Iterable[m.Term]], m.Term],
    values: tuple[float, ...],
) -> Callable[[m.Numeral], m.Term]:
    return lambda numeral: join(map(numeral, values))


def _chain(blame: core.Blame, route: Route) -> m.Term:
    factors = [m.symbol("y", blame.source + 1, blame.layer)]
    for offset, cell in enumerate(route.cells[:-1]):
        layer, onward = blame.layer + offset, route.cells[offset + 1]
        factors += [slope_of(of_cell("s", layer, cell)), of_weight((layer + 1, onward, cell))]
    return m.product([*factors, of_cell("δ", len(blame.step.sums) - 1, route.cells[-1])])


def _check(blame: core.Blame, digits: int) -> str:
    h = 1e-4 * 10 ** math.floor(math.log10(max(abs(blame.weight), 1)))
    above, below = blame.errors_at([blame.weight + h, blame.weight - h])
    estimate, w, nudge = (above - below) / (2 * h), m.symbol("w"), m.symbol("h")
    if not math.isfinite(estimate):
        return ""
    two = m.number(2)
    general = (m.applied("E", w + nudge) - m.applied("E", w - nudge)) / (two * nudge)
    worked = m.worked(
        [general], estimate, digits, lambda n: (n(above) - n(below)) / (two * m.number(h, 1))
    )
    gap = significant(abs(estimate - blame.gradient), 1)
    return f"<small>A finite difference, which uses no δ, is {gap} away</small>{worked}"
