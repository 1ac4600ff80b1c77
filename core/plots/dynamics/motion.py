"""Two measures of one network's motion: how long it remembers, and how it stretches."""

import numpy as np

from ...arrays import Array
from ...recurrent import LyapunovSpectrum
from ..numbers import significant
from ..views import MUTED, SIMULATION, THEORY, Chart, axis, line, points

_NEAR_ZERO = 0.2  # the axis of exponents is linear within this, and logarithmic beyond
_TICKS = (1, 0.3, 0, -0.3, -1, -3, -10, -30, -100, -1000)


def autocorrelation(simulated: Array, theory: Array | None) -> Chart:
    lags = np.arange(len(simulated))
    data = [points(lags, simulated, SIMULATION, "this network") | {"mode": "lines+markers"}]
    data[0]["line"] = {"color": SIMULATION, "width": 1}
    note = "The mean field has no single steady state here."
    if theory is not None:
        data.append(line(lags, theory, THEORY, "N → ∞"))
        note = (
            "An infinite network forgets in one step all but each neuron's own average. "
            "A finite one has a level of its own, and can remember longer."
            if theory[-1] < theory[0]
            else "An infinite network is at rest here, so nothing depends on τ."
        )
    top = 1.15 * max(simulated[0], 0 if theory is None else theory[0], 0.01)
    layout = {"xaxis": axis("lag τ"), "yaxis": axis("mean of x(t) x(t + τ)", (0, top))}
    return Chart("autocorrelation", "Autocorrelation", data, layout, span=4, note=note)


def all_exponents(found: LyapunovSpectrum, note: str = "") -> Chart:
    """The first few decide the regime, so both axes give them most of the room."""
    ranks, exponents = np.arange(1, len(found.exponents) + 1), found.exponents
    errors = found.errors / np.hypot(exponents, _NEAR_ZERO)
    dots = points(ranks, np.arcsinh(exponents / _NEAR_ZERO), SIMULATION, "", errors, size=4)
    dots |= {"customdata": exponents, "hovertemplate": "%{x}: %{customdata:.3g}<extra></extra>"}
    if erased := int(np.isneginf(exponents).sum()):
        note += f" {erased} of them are −∞: one step erases those differences."
    ticks = {
        "tickvals": np.arcsinh(np.array(_TICKS) / _NEAR_ZERO).tolist(),
        "ticktext": list(map(significant, _TICKS)),
    }
    ends = np.log10([0.9, 1.1 * len(ranks)]).tolist()
    layout = {
        "xaxis": axis("rank", ends, type="log", tickvals=[1, 2, 5, 10, 20, 50, 100, 200, 500]),
        "yaxis": axis("exponent, per step", zerolinecolor=MUTED, rangemode="tozero", **ticks),
    }
    return Chart("all-exponents", "Every Lyapunov exponent", [dots], layout, span=4, note=note)
