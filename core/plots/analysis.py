"""The analysis of a table: its verdict, every model's errors, and the fit in the table's units."""

import math
from collections.abc import Sequence
from dataclasses import replace
from html import escape

import numpy as np
import pandas as pd

from ..analysis import Analysis, Remark
from ..arrays import Array
from ..coding import Column
from ..selection import Selection
from .exports import Cell
from .numbers import Rounded
from .views import (
    MUTED,
    PINNED,
    SIMULATION,
    Chart,
    Markup,
    Spec,
    Table,
    View,
    axis,
    line,
    plain,
    points,
)

LEVEL = 0.9  # of the prediction intervals
MOST_MARKERS = 1500  # in one chart, or among the effect charts
_LONGEST_LABEL = 30
_TICKS: Spec = {"minexponent": 9, "automargin": True}  # a column may be of any size


def verdict(found: Analysis, source: str = "") -> Markup:
    """A remedy's button reports its remark's place in `found.remarks`."""
    remarks = "".join(_remark(place, remark) for place, remark in enumerate(found.remarks))
    markup = (
        f'<div class="notice verdict" role="status"><p><b>{escape(found.headline)}</b> '
        f"{escape(found.evidence)}</p>{remarks and f'<ul>{remarks}</ul>'}</div>"
        f'<p class="note">{escape(source)}</p>'
    )
    return Markup("verdict", "", markup)


def awaited(selection: Selection) -> Markup:
    """In place of the verdict, while the held-out rows are still being predicted."""
    text = f"BIC chooses k̂ = {selection.k_hat}. Whether unseen rows support it is still to come."
    return Markup("verdict", "", f'<p class="notice" role="status">{text}</p>')


def _remark(place: int, remark: Remark) -> str:
    remedy = remark.remedy
    button = remedy and f'<button type="button" data-pick="{place}">{escape(remedy.label)}</button>'
    return f"<li>{escape(remark.text)} {button or ''}</li>"


def overview(found: Analysis, one_row: bool = False) -> list[View]:
    """The fit or each input's effect, with the table of errors in the first row."""
    charts = effect_charts(found)
    if one_row and len(charts) > 2:
        note = f"These are the two strongest of {len(charts)} inputs."
        charts = [replace(charts[0], note=note), charts[1]]
    span = 12 - sum(chart.span for chart in charts[:2])
    return [*charts[:2], error_table(found, span), *charts[2:]]


def error_table(found: Analysis, span: int = 12) -> Table:
    errors, k_hat = found.errors, found.selection.k_hat
    # Two digits of the supported model's standard error, which is 0 for an exact fit.
    step = max(errors["std_error"][found.name], 1e-3 * errors["rmse"]["mean"])
    decimals = max(1 - math.floor(math.log10(step)), 0) if step else 0
    rows: list[list[Cell]] = []
    for name, row in errors.iterrows():
        label = str(name).capitalize() + " (k̂)" * bool(row["units"] == k_hat and name != "line")
        measured = [Rounded(row[column], decimals) for column in ("rmse", "std_error")]
        untested = ["too few rows", ""] if math.isnan(row["rmse"]) else []
        rows.append([label, Rounded(row["score"], 1), *(untested or measured)])
    note = (
        "BIC chooses the highest score. Errors are root mean squares over "
        f"{errors['rows']['mean']:,} unseen rows."
    )
    columns = ["Model", "BIC score", "Held-out error", "±"]
    marked = [list(errors.index).index(found.name)]
    return Table("held-out", "Every model", columns, rows, marked, span=span, note=note)


def comparison_table(comparison: pd.DataFrame, note: str) -> Table:
    """From `core.analysis.predictions.compare`."""
    titles = {"units": "Units k", "rows": "Rows predicted", "rmse": "Root mean square error"}
    shown = comparison.rename(columns=titles | {"gap": "Largest gap from the first"})
    rows = [list(row) for row in shown.itertuples()]
    return Table("loaded", "On this table", ["Network", *shown.columns], rows, note=note)


def effect_charts(found: Analysis) -> list[Chart]:
    """With one input, the fit. With more, each one's effect, the strongest first."""
    inputs, target = found.sample.coding.inputs, _target_name(found)
    shown = found.thinned(max(MOST_MARKERS // len(inputs), 300))
    residuals = shown.sample.y - shown.fitted()
    clouds = {}
    for column in inputs:
        x, effect = _coded(shown, column), found.effects[column.name]
        clouds[column] = x, np.interp(x, effect.index, effect) + residuals

    def traces(column: Column, names: tuple[str, str]) -> list[Spec]:
        x, y = clouds[column]
        effect = found.effects[column.name]
        places = _on_axis(column, effect.index.to_numpy())
        curve = (
            points(places, effect.to_numpy(), SIMULATION, names[1], size=11, symbol="diamond")
            if column.categories
            else line(_sendable(places), effect.to_numpy(), SIMULATION, names[1], width=3)
        )
        return [_cloud(found, _on_axis(column, x, spread=True), y, names[0]), curve]

    if len(inputs) == 1:
        data = traces(inputs[0], ("rows", found.name))
        if found.misses.allows(LEVEL) and not inputs[0].categories:
            places = found.effects[inputs[0].name].index.to_numpy()
            ends = found.fitted_interval(places[:, None], LEVEL)
            data.append(_band(_on_axis(inputs[0], places), ends))
        return [Chart("fit", "The supported fit", data, _axes(inputs[0], target), 330, span=7)]
    every = np.concatenate([*(y for _, y in clouds.values()), *found.effects.values()])
    limits = every.min() - 0.05 * np.ptp(every), every.max() + 0.05 * np.ptp(every)
    return [
        Chart(
            f"effect-{inputs.index(column) + 1}",
            f"Effect of {_short(column.name)}",
            traces(column, ("effect + residual", "mean effect")),
            _axes(column, target, limits),
            300 if len(inputs) == 2 else 240,
            span=4,
        )
        for column in sorted(inputs, key=lambda column: -np.ptp(found.effects[column.name]))
    ]


def residual_chart(found: Analysis, span: int = 12) -> Chart:
    """Against the prediction, or the input that the size of the noise is taken to follow."""
    found = found.thinned(MOST_MARKERS)
    fitted, along = found.fitted(), Column(f"predicted {_target_name(found)}")
    x = fitted
    if found.misses.along:
        name = found.sample.owners[found.misses.along - 1]
        (along,) = (column for column in found.sample.coding.inputs if column.name == name)
        x = _coded(found, along)
    x = _on_axis(along, x, spread=True)
    data = [_cloud(found, x, found.sample.y - fitted, "observed − predicted")]
    if found.misses.allows(LEVEL):
        order = np.argsort(x)
        data.append(
            _band(x[order], (found.fitted_interval(found.sample.x, LEVEL) - fitted)[:, order])
        )
    axes = _axes(along, "residual")
    axes["yaxis"] |= {"zerolinecolor": SIMULATION, "zerolinewidth": 2}
    note = "A pattern is structure that was missed, or noise of uneven size."
    return Chart("residuals", "Residuals", data, axes, 215, span=span, note=note)


def sureness_chart(selection: Selection, k_hats: Sequence[int] = (), span: int = 12) -> Chart:
    """The BIC weight of each k, beside its share of the bootstrap's `k_hats` if there are any."""
    units = np.array(list(selection.fits))
    series = [("BIC weight", selection.weights.to_numpy(), SIMULATION)]
    if k_hats:
        shares = (np.array(k_hats)[:, None] == units).mean(axis=0)
        series.append((f"share of {len(k_hats):,} bootstrap samples", shares, PINNED))
    data = [
        {"type": "bar", "x": units, "y": heights, "name": name, "marker": {"color": colour}}
        for name, heights, colour in series
    ]
    axes = {"xaxis": axis("hidden units k", dtick=1), "yaxis": axis("", (0, 1), tickformat=".0%")}
    note = (
        "A weight is about the chance of that k, if the noise is as BIC assumes. The bootstrap "
        "chooses k̂ again with the residuals’ signs drawn anew."
    )
    return Chart("sureness", "How sure is k̂?", data, axes, 200, span=span, note=note)


def _band(x: Array, ends: Array) -> Spec:
    outline = line(_sendable(np.r_[x, x[::-1]]), np.r_[ends[1], ends[2][::-1]], SIMULATION, width=0)
    shade = {"fill": "toself", "fillcolor": SIMULATION, "opacity": 0.15, "hoverinfo": "skip"}
    return outline | shade | {"name": f"{LEVEL:.0%} of unseen rows"}


def _target_name(found: Analysis) -> str:
    return found.sample.coding.target.coded_names[0]


def _coded(found: Analysis, column: Column) -> Array:
    """One number per row: for a category, its place among the categories."""
    coded = found.sample.x[:, np.array(found.sample.owners) == column.name]
    return np.asarray(coded @ np.arange(1, coded.shape[1] + 1))


def _on_axis(column: Column, values: Array, spread: bool = False) -> Array:
    """Dates as dates. With `spread`, the rows of one category are set a little apart."""
    if column.kind == "date":
        return column.decode(values)
    if column.categories and spread:
        return values + np.random.default_rng(0).uniform(-0.2, 0.2, len(values))
    return values


def _sendable(x: Array) -> Array | list[str]:
    return np.datetime_as_string(x, "s").tolist() if x.dtype.kind == "M" else x


def _cloud(found: Analysis, x: Array, y: Array, name: str) -> Spec:
    name += f" ({len(y):,} of {found.selection.n:,})" if len(y) < found.selection.n else ""
    return points(_sendable(x), y, MUTED, name, size=5 if len(y) < 400 else 3, opacity=0.6)


def _axes(along: Column, y_name: str, y_limits: Sequence[float] | None = None) -> Spec:
    x_name = along.coded_names[0] if along.kind == "duration" else along.name
    x_axis = axis(plain(_short(x_name)), **_TICKS)
    if along.categories:
        labels = [plain(_short(label, 12)) for label in along.categories]
        x_axis |= {"tickvals": list(range(len(labels))), "ticktext": labels, "zeroline": False}
    return {
        "xaxis": x_axis | {"type": "date" if along.kind == "date" else "linear"},
        "yaxis": axis(plain(_short(y_name)), y_limits, **_TICKS),
        "margin": {"l": 62},
        "uirevision": f"{x_name}/{y_name}",
    }


def _short(name: str, longest: int = _LONGEST_LABEL) -> str:
    return name if len(name) <= longest else f"{name[: longest - 1]}…"
