"""The fit in the table's own units, its residuals, and what can be concluded."""

from html import escape

import numpy as np
import pandas as pd

import core
from core.arrays import Array
from core.plots.exports import Cell
from core.plots.numbers import Measured, fixed
from core.plots.views import (
    MUTED,
    SIMULATION,
    Chart,
    Markup,
    Spec,
    Table,
    axis,
    line,
    plain,
    points,
)

HEIGHT = 205
_MOST_MARKERS = 1500  # in one chart, or among the effect charts
_LONGEST_LABEL = 30
_MARGIN = {"l": 62}
_TICKS: Spec = {"minexponent": 9, "automargin": True}  # a column may be of any size


def effect_charts(
    examples: pd.DataFrame, curves: list[pd.DataFrame], residuals: Array
) -> list[Chart]:
    """With one input, the fit. With more, each one's effect, and the residuals around it."""
    *inputs, target = examples.columns
    shown = _some_rows(len(examples), max(_MOST_MARKERS // len(inputs), 200))
    places = [examples[name].to_numpy()[shown] for name in inputs]
    if len(inputs) == 1:
        data = [
            _cloud(places[0], examples[target].to_numpy()[shown], len(examples), "rows"),
            _curve(curves[0], "network"),
        ]
        return [Chart("fit", "The chosen fit", data, _axes(inputs[0], target), HEIGHT, span=7)]

    heights = [
        np.interp(x, curve["value"], curve["prediction"]) + residuals[shown]
        for x, curve in zip(places, curves, strict=True)
    ]
    every = np.concatenate([*heights, *(curve["prediction"] for curve in curves)])
    limits = every.min() - 0.05 * np.ptp(every), every.max() + 0.05 * np.ptp(every)
    return [
        Chart(
            f"effect-{number}",
            f"Effect of {_short(name)}",
            [_cloud(x, y, len(examples), "effect + residual"), _curve(curve, "mean effect")],
            _axes(name, target, limits),
            HEIGHT - 20,
            span=6 if len(inputs) == 2 else 4,
        )
        for number, (name, x, y, curve) in enumerate(
            zip(inputs, places, heights, curves, strict=True), 1
        )
    ]


def residual_chart(examples: pd.DataFrame, fitted: Array) -> Chart:
    """Against the input if there is one, or else against the prediction."""
    *inputs, target = examples.columns
    shown = _some_rows(len(examples), _MOST_MARKERS)
    is_single = len(inputs) == 1
    x = (examples[inputs[0]].to_numpy() if is_single else fitted)[shown]
    residuals = (examples[target].to_numpy() - fitted)[shown]
    data = [_cloud(x, residuals, len(examples), "observed − predicted")]
    axes = _axes(inputs[0] if is_single else f"predicted {target}", "residual")
    axes["yaxis"] |= {"zerolinecolor": SIMULATION, "zerolinewidth": 2}
    return Chart("residuals", "Residuals", data, axes, HEIGHT - 20, span=7 if is_single else 4)


def verdict(choice: core.Selection, rows: int, max_units: int, rows_line: str) -> Markup:
    """`choice` may be a first look at a part of the table's `rows`."""
    finding = (
        _finding(choice, max_units)
        if choice.n == rows
        else (
            f"<b>Still fitting all {rows:,} rows.</b> Here are {choice.n:,} of them, which "
            f"give k̂ = {choice.k_hat}. A large table can take minutes; a lower M is quicker."
        )
    )
    markup = f'<p class="notice" role="status">{finding}</p><p class="note">{escape(rows_line)}</p>'
    return Markup("verdict", "", markup)


def _finding(choice: core.Selection, max_units: int) -> str:
    k, units = choice.k_hat, list(choice.fits)
    second = np.argsort(-choice.scores, kind="stable")[1]
    gap = choice.scores.max() - choice.scores[second]
    closeness = "a near tie" if gap < 1 else "a close call" if gap < 3 else "a clear lead"
    found = (
        f"<b>This table supports k̂ = {k} hidden unit{'s' * (k > 1)}.</b>"
        if k
        else "<b>No structure was found: k̂ = 0.</b> No network beats the mean by enough to pay "
        "for its parameters."
    )
    parts = [
        found,
        f"The runner-up, k = {units[second]}, scores {fixed(gap, 1)} less: {closeness}.",
    ]
    if k == units[-1]:
        remedy = "Raise M to try more." if k == max_units else "There are too few rows for more."
        parts.append(f"<b>This is the largest k tried,</b> so more units may do better. {remedy}")
    elif units[-1] < max_units:
        parts.append(f"There are too few rows to try more than k = {units[-1]}.")
    if not choice.converged[units.index(k)]:
        parts.append("Its fit had not quite converged.")
    return " ".join(parts)


def held_out_table(errors: pd.DataFrame | str | None, span: int) -> Table:
    title, columns = "Error on held-out rows", ["Model", "Root mean square"]
    if not isinstance(errors, pd.DataFrame):
        note = errors or "To come: the selection is run again without some of the rows…"
        return Table("held-out", title, columns, [], span=span, note=note)
    rows: list[list[Cell]] = [
        [str(name).capitalize(), Measured(row["rmse"], row["std_error"])]
        for name, row in errors.iterrows()
    ]
    excess, error = errors[["excess", "excess_std_error"]].iloc[1]
    if excess > 2 * error:
        finding = f"The network beats the straight line by {Measured(excess, error)}."
    elif excess < -2 * error:
        finding = f"The straight line beats the network by {Measured(-excess, error)}."
    else:
        finding = "The network and the straight line do equally well, within their errors."
    note = (
        f"{finding} Each of {errors['rows'].iloc[0]:,} rows was predicted by a selection that "
        "had not seen it. Errors are in the target’s units."
    )
    return Table(
        "held-out", title, columns, rows, [int(errors["rmse"].argmin())], span=span, note=note
    )


def loaded_table(y: Array, networks: dict[str, core.Regressor], x: Array) -> Table:
    fitted = {name: network.predict(x) for name, network in networks.items()}
    first = next(iter(fitted.values()))
    rows: list[list[Cell]] = [
        [name, networks[name].k, np.sqrt(np.mean((y - own) ** 2)), np.abs(own - first).max()]
        for name, own in fitted.items()
    ]
    columns = ["Network", "Units k", "Root mean square error", "Largest gap from the chosen one"]
    note = "The loaded network takes the inputs in the order chosen above."
    return Table("loaded", "The loaded network, on the rows used", columns, rows, note=note)


def _some_rows(count: int, most: int) -> Array:
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def _cloud(x: Array, y: Array, count: int, name: str) -> Spec:
    name += f" ({len(x):,} at random)" if len(x) < count else ""
    return points(x, y, MUTED, name, size=5 if len(x) < 400 else 3, opacity=0.6)


def _curve(curve: pd.DataFrame, name: str) -> Spec:
    return line(
        curve["value"].to_numpy(), curve["prediction"].to_numpy(), SIMULATION, name, width=3
    )


def _axes(x_name: str, y_name: str, y_limits: tuple[float, float] | None = None) -> Spec:
    return {
        "xaxis": axis(plain(_short(x_name)), **_TICKS),
        "yaxis": axis(plain(_short(y_name)), y_limits, **_TICKS),
        "margin": _MARGIN,
        "uirevision": f"{x_name}/{y_name}",
    }


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else f"{name[: _LONGEST_LABEL - 1]}…"
