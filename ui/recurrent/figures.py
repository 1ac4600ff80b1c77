"""The pictures and the table of an ensemble."""

from collections.abc import Sequence
from html import escape

import numpy as np

import core
from core.arrays import Array
from core.plots.exports import Cell
from core.plots.numbers import Measured, Rounded, decimals_for, fixed
from core.plots.views import (
    MUTED,
    PINNED,
    SERIES,
    SIMULATION,
    THEORY,
    Chart,
    Markup,
    Spec,
    Table,
    axis,
    line,
    points,
)
from core.recurrent.moments import NAMES
from ui.recurrent.experiment import X_EDGES, Experiment, Summary, SweepPoint
from ui.recurrent.fields import ENSEMBLE

ROW_LABELS = [name.capitalize() for name in NAMES]
_HEIGHT = 270


def u_histogram(now: Summary, law: core.MeanField, pinned: Summary | None = None) -> Chart:
    edges = now.u_edges
    reach = edges[-1]
    data = _histogram(edges, now.u_shares, np.diff(law.u_cdf(edges)))
    if pinned:
        data.append(_outline(pinned.u_edges, pinned.u_shares))
    top = _ceiling(data, usual=3.3 / reach)
    layout = {"xaxis": axis("potential u", (-reach, reach)), "yaxis": axis("density", (0, top))}
    outside = 1 - now.u_shares.sum()
    title = f"Potentials u ({outside:.0%} off the axis)" if outside > 0.01 else "Potentials u"
    return Chart("potentials", title, data, layout, _HEIGHT, span=4, paired=True)


def x_histogram(now: Summary, law: core.MeanField, pinned: Summary | None = None) -> Chart:
    masses = np.diff([0, *law.x_cdf(X_EDGES[1:-1]), 1])
    data = _histogram(X_EDGES, now.x_shares, masses)
    if pinned:
        data.append(_outline(X_EDGES, pinned.x_shares))
    top = _ceiling(data, usual=13)
    layout = {"xaxis": axis("activation x", (0, 1)), "yaxis": axis("density", (0, top))}
    return Chart("activations", "Activations x", data, layout, _HEIGHT, span=4, paired=True)


def transfer_function(now: Summary, pinned: Summary | None) -> Chart:
    reach = now.u_edges[-1]
    u = reach * np.linspace(-1, 1, 121) ** 3  # closest together at the step
    data = [line(u, now.experiment.net.transfer(u), "var(--text)", "½ (1 + tanh g u)")]
    if pinned:
        data.append(line(u, pinned.experiment.net.transfer(u), PINNED, "pinned", dash="dot"))
    layout = {
        "xaxis": axis("potential u", (-reach, reach)),
        "yaxis": axis("activation x", (-0.03, 1.03)),
    }
    return Chart("transfer", "Transfer x = f_g(u)", data, layout, _HEIGHT, span=4)


def moment_table(now: Summary, law: core.MeanField, pinned: Summary | None) -> Table:
    rows: list[list[Cell]] = [
        [label, Measured(value, error), Rounded(theory, max(decimals_for(error), 4))]
        for label, value, error, theory in zip(
            ROW_LABELS, now.values, now.errors, law.values, strict=True
        )
    ]
    columns = ["Moment", "Simulation", "Mean field"]
    if pinned:
        columns.append("Pinned")
        for row, value, error in zip(rows, pinned.values, pinned.errors, strict=True):
            row.append(Measured(value, error))
    reason = now.undefined_reason or law.undefined_reason
    note = f"Skewness and kurtosis are undefined: {reason}." if reason else ""
    return Table("moments", "Moments of x, ± one standard error", columns, rows, span=7, note=note)


def kurtosis_scale(now: Summary, law: core.MeanField, pinned: Summary | None) -> Markup:
    def place(kurtosis: float) -> float:
        return 30 + 120 * (min(kurtosis, 3.5) - 1)

    parts = [f'<path d="M{place(1)} 48H{place(3.5)}" stroke="{MUTED}" stroke-width="2"/>']
    for name, value in (("binary", 1), ("uniform", 1.8), ("Gaussian", 3)):
        parts.append(
            f'<g transform="translate({place(value)} 48)" fill="{MUTED}"><path d="M0 -5V5" '
            f'stroke="{MUTED}"/><text y="36">{value}</text><text y="52">{name}</text></g>'
        )
    ours, before = now.values[-1], pinned.values[-1] if pinned else np.nan
    label = ("" if ours <= 3.5 else "→ ") + fixed(ours, 2)
    for value, colour, shape in (
        (before, PINNED, '<circle r="6"/>'),
        (law.values[-1], THEORY, '<path d="M0 3 7 17H-7Z"/>'),
        (
            ours,
            SIMULATION,
            f'<path d="M0 -3 8 -19H-8Z"/><text y="-25" font-weight="700">{label}</text>',
        ),
    ):
        if np.isfinite(value):
            parts.append(
                f'<g transform="translate({place(value):.1f} 48)" fill="{colour}">{shape}</g>'
            )
    if np.isnan(ours):
        parts.append(f'<text x="180" y="28" fill="{MUTED}">undefined</text>')
    svg = (
        f'<svg viewBox="0 0 360 106" role="img" aria-label="Kurtosis {label}, where a binary law '
        'has 1, a uniform 1.8 and a Gaussian 3" font-size="13" text-anchor="middle">'
        f"{''.join(parts)}</svg>"
    )
    notes = [f"Sampled: {now.experiment.describe()}"]
    if pinned:
        notes.append(f"Pinned: {_differences(pinned.experiment, now.experiment)}.")
    markup = svg + "".join(f'<p class="note">{escape(note)}</p>' for note in notes)
    return Markup("kurtosis", "Kurtosis: from analogue to binary", markup, is_figure=True, span=5)


def sweep_charts(
    found: Sequence[SweepPoint], places: dict[str, list[float]], now: Experiment
) -> list[Chart]:
    """The moments, and below them the shape, against each parameter."""
    current = {"t_m": now.t_m, "g": now.net.g, "theta_bar": now.net.theta_bar}
    symbols = {"t_m": ("t", "time t"), "g": ("g", "gain g"), "theta_bar": ("θ̄", "mean threshold θ̄")}
    charts = []
    for group, rows, y_axis in (
        ("Moments", range(5), axis("moment of x", (0, 1))),
        ("Shape", (5, 6), axis("skewness, kurtosis", (-3, 5))),
    ):
        for parameter, (symbol, title) in symbols.items():
            along = [point for point in found if point.parameter == parameter]
            x = np.array([point.place for point in along])
            values, errors, theory = (
                np.reshape([getattr(point, part) for point in along], (-1, len(NAMES)))
                for part in ("values", "errors", "theory")
            )
            data = [line([current[parameter]] * 2, y_axis["range"], MUTED, dash="dot", width=1)]
            for row in rows:
                colour = SERIES[(0, 2, 3, 4, 6, 5, 0)[row]]
                data.append(line(x, theory[:, row], THEORY, width=1))
                data.append(points(x, values[:, row], colour, ROW_LABELS[row], errors[:, row]))
            low, high = places[parameter][0], places[parameter][-1]
            margin = (high - low) / 30
            layout = {"xaxis": axis(title, (low - margin, high + margin)), "yaxis": y_axis}
            key = f"{group.lower()}-against-{parameter}"
            charts.append(Chart(key, f"{group} against {symbol}", data, layout, 220, span=4))
    return charts


def _histogram(edges: Array, shares: Array, masses: Array) -> list[Spec]:
    """Bars drawn as one filled outline, which is much quicker to redraw than a shape per bar."""
    bars = _steps(edges, shares, SIMULATION, "simulation", width=1) | {"fill": "tozeroy"}
    centres = (edges[1:] + edges[:-1]) / 2
    return [bars, line(centres, masses / np.diff(edges), THEORY, "mean field")]


def _outline(edges: Array, shares: Array) -> Spec:
    return _steps(edges, shares, PINNED, "pinned", dash="dot")


def _steps(edges: Array, shares: Array, colour: str, name: str, **style: object) -> Spec:
    density = shares / np.diff(edges)
    return line(edges, np.append(density, density[-1]), colour, name, shape="hv", **style)


def _ceiling(data: Sequence[Spec], usual: float) -> float:
    """The usual top of the axis, doubled only when a curve would leave the picture."""
    tallest = max(float(trace["y"].max()) for trace in data)
    return float(usual * 2 ** np.ceil(np.log2(max(tallest / usual, 1))))


def _differences(pinned: Experiment, now: Experiment) -> str:
    before, after = (vars(each.net) | vars(each) for each in (pinned, now))
    changed = [
        f"{kind.label} = {kind.format(before[name])}"
        for name, kind in ENSEMBLE.fields.items()
        if before[name] != after[name]
    ]
    return ", ".join(changed) or "these same settings"
