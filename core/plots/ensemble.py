"""The pictures and tables of an ensemble.

They follow a drag, so each keeps its axes and its list of traces, and sends single precision.
"""

import math
from collections.abc import Sequence
from html import escape

import numpy as np

from ..arrays import Array
from ..recurrent import moments
from ..recurrent.summary import X_EDGES, Summary
from ..recurrent.theory import MeanField
from .exports import Cell
from .numbers import Measured, Rounded, decimals_for, fixed
from .views import (
    MUTED,
    PINNED,
    SERIES,
    SIMULATION,
    TEXT,
    THEORY,
    Chart,
    Markup,
    Spec,
    Table,
    axis,
    line,
    points,
)

Pins = Sequence[tuple[str, Summary]]  # earlier results, each with its name

ROW_LABELS = [name.capitalize() for name in moments.NAMES]
CHOSEN = SERIES[4]  # a band of u, or the neuron that is read
_PIN_STYLES = ((PINNED, "dot"), (SERIES[2], "dash"), (TEXT, "dashdot"))
MOST_PINS = len(_PIN_STYLES)
_HEIGHT = 270
_U_BAR = 5  # bins of a summary
_PARAMETERS = {"t_m": ("time", "t"), "g": ("gain", "g"), "theta_bar": ("mean threshold", "θ̄")}


def u_histogram(now: Summary, reach: float, pins: Pins = (), height: int = _HEIGHT) -> Chart:
    edges, below = u_bars(now)
    data = _histogram(edges, below, np.diff(now.law.u_cdf(edges)))
    for name, pin, colour, dash in _styled(pins):
        data.append(steps(*u_bars(pin), colour, name, dash=dash))
    layout = {"xaxis": axis("potential u", (-reach, reach)), "yaxis": _density(data, 3.3 / reach)}
    top = 0.92 * layout["yaxis"]["range"][1]
    mark = line([-now.law.net.theta_bar] * 2, [0, top], MUTED, "−θ̄", dash="dot")
    label = {"mode": "lines+text", "text": ["", "  −θ̄"], "textposition": "bottom right"}
    data.insert(2, mark | label | {"showlegend": False})
    outside = 1 - np.ptp(np.interp([-reach, reach], edges, below))
    title = f"Potentials u ({outside:.0%} off the axis)" if outside > 0.01 else "Potentials u"
    if now.t_m == 0:
        title = "No potentials yet at t = 0"
    return Chart("potentials", title, data, layout, height, span=4, paired=True)


def x_histogram(now: Summary, pins: Pins = (), height: int = _HEIGHT, top: float = 13) -> Chart:
    data = _histogram(X_EDGES, now.x_below, bin_masses(now.law))
    for name, pin, colour, dash in _styled(pins):
        data.append(steps(X_EDGES, pin.x_below, colour, name, dash=dash))
    layout = {"xaxis": axis("activation x", (0, 1)), "yaxis": _density(data, top)}
    return Chart("activations", "Activations x", data, layout, height, span=4, paired=True)


def transfer_function(now: Summary, reach: float, pins: Pins = (), height: int = _HEIGHT) -> Chart:
    u = reach * np.linspace(-1, 1, 81, dtype=np.float32) ** 3  # closest together at the step
    data = [
        line(u, now.law.net.transfer(u), TEXT, "f_g"),
        line([-reach, 0, 0, reach], [0, 0, 1, 1], MUTED, "step, as g → ∞", dash="dot"),
    ]
    for name, pin, colour, dash in _styled(pins):
        data.append(line(u, pin.law.net.transfer(u), colour, name, dash=dash))
    layout = {
        "xaxis": axis("potential u", (-reach, reach)),
        "yaxis": axis("activation x", (-0.03, 1.03)),
    }
    return Chart("transfer", "Transfer x = f_g(u)", data, layout, height, span=4)


def moment_table(now: Summary, pins: Pins = ()) -> Table:
    decimals = max(4, decimals_for(min(now.errors[now.errors > 0], default=0)) - 1)

    def measured(summary: Summary) -> list[Cell]:
        return [
            Measured(*pair, decimals) for pair in zip(summary.values, summary.errors, strict=True)
        ]

    columns: dict[str, Sequence[Cell]] = {"Moment": ROW_LABELS, "Simulation": measured(now)}
    columns["Mean field"] = [Rounded(value, decimals) for value in now.law.values]
    columns |= {name: measured(pin) for name, pin in pins}
    title, rows = "Moments of x, ± one standard error", list(zip(*columns.values(), strict=True))
    span, note = 7 if len(pins) < 2 else 12, " ".join(_remarks(now))
    return Table("moments", title, list(columns), rows, span=span, note=note)


def _remarks(now: Summary) -> list[str]:
    law, remarks = now.law, []
    if reason := moments.why_undefined(law.net, now.values):
        remarks.append(f"Skewness and kurtosis are undefined: {reason}.")
    elif reason := law.undefined_reason:
        remarks.append(f"In the mean field, skewness and kurtosis are undefined: {reason}.")
    if reason := now.no_error_reason:
        remarks.append(f"Some errors are unknown: {reason}.")
    if (abs(now.values - law.values) > 4 * now.errors + 1e-6).any():
        remarks.append(
            f"The columns differ by more than chance: these networks have {law.net.n_neurons:,} "
            "neurons, and the mean field is the limit of infinitely many."
        )
    return remarks


def kurtosis_scale(now: Summary, pins: Pins = (), note: str = "") -> Markup:
    def mark(kurtosis: float, colour: str, shape: str) -> str:
        place = f"translate({30 + 120 * (min(kurtosis, 3.5) - 1):.1f} 48)"
        return "" if math.isnan(kurtosis) else f'<g transform="{place}" fill="{colour}">{shape}</g>'

    ours = now.values[-1]
    label = (
        "above 3.5" if ours > 3.5 else ("≈ " if np.isnan(now.errors[-1]) else "") + fixed(ours, 2)
    )
    parts = [f'<path d="M30 48H330" stroke="{MUTED}" stroke-width="2"/>']
    for name, value in (("binary", 1), ("uniform", 1.8), ("Gaussian", 3)):
        tick = f'<path d="M0 -5V5" stroke="{MUTED}"/><text y="36">{value}</text>'
        parts.append(mark(value, MUTED, f'{tick}<text y="52">{name}</text>'))
    pointer = f'<path d="M0 -3 8 -19H-8Z"/><text y="-25" font-weight="700">{escape(label)}</text>'
    parts += [
        *(mark(pin.values[-1], colour, '<circle r="6"/>') for _, pin, colour, _ in _styled(pins)),
        mark(now.law.values[-1], THEORY, '<path d="M0 3 7 17H-7Z"/>'),
        mark(ours, SIMULATION, pointer) or mark(2.25, MUTED, '<text y="-20">undefined</text>'),
    ]
    svg = (
        f'<svg viewBox="0 0 370 106" role="img" aria-label="Kurtosis {label}, where a binary law '
        'has 1, a uniform 1.8 and a Gaussian 3" font-size="13" text-anchor="middle">'
        f"{''.join(parts)}</svg>"
    )
    title = "Kurtosis: from analogue to binary"
    return Markup("kurtosis", title, svg, is_figure=True, span=5, note=note)


def moments_against(
    parameter: str, places: Sequence[float], found: Sequence[Summary], current: float
) -> Chart:
    """M1 to M4 and the variance. `found` holds a summary for each of the first `places`."""
    styles = {row: (SERIES[colour], "circle") for row, colour in enumerate((0, 2, 3, 4, 6))}
    return _sweep("Moments", axis("moment of x", (0, 1)), styles, parameter, places, found, current)


def shape_against(
    parameter: str, places: Sequence[float], found: Sequence[Summary], current: float
) -> Chart:
    styles = {5: (SERIES[4], "diamond"), 6: (SERIES[0], "circle")}
    y_axis = axis("skewness, kurtosis", (-3, 5))
    return _sweep("Shape", y_axis, styles, parameter, places, found, current)


def _sweep(
    group: str,
    y_axis: Spec,
    styles: dict[int, tuple[str, str]],
    parameter: str,
    places: Sequence[float],
    found: Sequence[Summary],
    current: float,
) -> Chart:
    x, (low, high) = np.array(places[: len(found)]), y_axis["range"]
    estimates = [(each.values, each.errors, each.law.values) for each in found]
    by_place: Array = np.reshape(estimates, (-1, 3, len(ROW_LABELS)))
    values, errors, theory = by_place.transpose(1, 2, 0)
    data = [line([current] * 2, [low, high], MUTED, dash="dot", width=1)]
    for row, (colour, symbol) in styles.items():
        symbols = np.where(np.isnan(errors[row]), f"{symbol}-open", symbol)
        data.append(line(x, theory[row], THEORY, width=1))
        data.append(points(x, values[row], colour, ROW_LABELS[row], errors[row], symbol=symbols))
    hidden = sum(int(((values[row] < low) | (values[row] > high)).sum()) for row in styles)
    (word, symbol), margin = _PARAMETERS[parameter], (places[-1] - places[0]) / 30
    x_axis = axis(f"{word} {symbol}", (places[0] - margin, places[-1] + margin))
    key, title = f"{group.lower()}-against-{parameter}", f"{group} against {symbol}"
    note = f"Points off the axis: {hidden}." if hidden else ""
    return Chart(key, title, data, {"xaxis": x_axis, "yaxis": y_axis}, 220, span=4, note=note)


def u_bars(summary: Summary) -> tuple[Array, Array]:
    """The edges of the bars of u, and the share of the sample below each."""
    return summary.u_edges[::_U_BAR], summary.u_below[::_U_BAR]


def bin_masses(law: MeanField) -> Array:
    """The mean field's probability of each bar of x."""
    return np.diff([0, *law.x_cdf(X_EDGES[1:-1]), 1])


def _histogram(edges: Array, below: Array, masses: Array) -> list[Spec]:
    """Bars drawn as one filled outline, which is much quicker to redraw than a shape per bar."""
    bars = steps(edges, below, SIMULATION, "simulation", width=1) | {"fill": "tozeroy"}
    centres, density = (edges[1:] + edges[:-1]) / 2, masses / np.diff(edges)
    return [bars, line(np.float32(centres), np.float32(density), THEORY, "mean field")]


def _styled(pins: Pins) -> list[tuple[str, Summary, str, str]]:
    return [(*pin, *style) for pin, style in zip(pins, _PIN_STYLES, strict=False)]


def steps(edges: Array, below: Array, colour: str, name: str, **style: object) -> Spec:
    """The outline of a histogram, from the shares of a sample that lie below each edge."""
    density = np.diff(below) / np.diff(edges)
    heights = np.float32(np.append(density, density[-1]))
    return line(np.float32(edges), heights, colour, name, shape="hv", **style)


def _density(data: Sequence[Spec], usual: float) -> Spec:
    """An axis with its usual top, doubled only when a curve would leave the picture."""
    tallest = max(np.fmax.reduce(trace["y"], initial=usual * 0.999) for trace in data)
    return axis("density", (0, usual * 2 ** math.ceil(math.log2(tallest / usual))))
