"""The pictures and the table of one network."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array
from ...recurrent import LongRun, NetworkRun, Regime, Spectrum, StabilityLoss
from ...recurrent.dynamics.orbit import second_half
from ...recurrent.limits import NETWORK
from ..exports import Cell
from ..numbers import Measured, Rounded, fixed, significant
from ..views import MUTED, SERIES, SIMULATION, TEXT, THEORY, Chart, Spec, Table, axis, line, points
from .parts import Limits, area_key, heat_map, reach

_CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 73)).astype(np.complex64)
_FINEST_ERROR = 1e-4
_SHOWN_STEPS = 60
_RETURNS = {"torus": 1000, "chaos": 400, "undecided": 400}  # each point costs the browser
_WIDE, _CLOSE = 0.12, 0.003  # half a window on the mean activity: with room for chaos, and least


@dataclass(frozen=True)
class Portrait:
    """All that the figures need of a run, which is far larger."""

    g: float
    steps: int
    regime: Regime
    exponent: Measured
    spectrum: Spectrum
    theory: LongRun
    last_states: Array
    last_means: Array

    @classmethod
    def of(cls, run: NetworkRun, theory: LongRun) -> "Portrait":
        returns = run.regime.period or _RETURNS[run.regime.name]
        means = second_half(run.x)[-returns - 1 :].mean(axis=1).astype(np.float32)
        states = run.x[-_SHOWN_STEPS - 1 :].astype(np.float32)
        exponent = Measured(run.exponent, run.exponent_error)
        g, steps = run.drawn.net.g, len(run.x) - 1
        return cls(g, steps, run.regime, exponent, run.spectrum, theory, states, means)


def summary(now: Portrait, loss: StabilityLoss | str | None, seed: int) -> Table:
    """`loss` is a text while it is not known."""
    theory = now.theory
    infinite = theory.phase.name.lower() if theory.exponent is None else _number(theory.exponent, 3)
    rows: list[list[Cell]] = [
        ["Regime", str(now.regime).capitalize()],
        ["Lyapunov exponent", _exponent(now)],
        ["The same for N → ∞", infinite],
        ["Stability lost at g", _loss(loss)],
    ]
    remarks = [f"From t = {now.steps // 2:,} to {now.steps:,}, {now.regime.evidence}."]
    if now.regime.name == "undecided":
        remarks.append("More steps may settle it.")
    if not isinstance(loss, str):
        remarks.append(_other_attractor(now, loss))
    if theory.exponent is not None and (theory.exponent > 0) != (now.regime.name == "chaos"):
        remarks.append("Each finite network turns chaotic at a gain of its own.")
    columns = [f"Seed {seed}", f"N = {now.last_states.shape[1]}"]
    note = " ".join(filter(None, remarks))
    return Table("regime", "This network", columns, rows, marked=[0], note=note, span=4)


def _other_attractor(now: Portrait, loss: StabilityLoss | None) -> str:
    """Why the regime is not what the loss of stability would suggest."""
    still_stable = loss is None or now.g < loss.gain
    if now.regime.period == 1:
        again = "It rests at a later fixed point, or at the first one, stable again."
        return "" if still_stable else again
    if not still_stable:
        return ""
    if now.regime.is_final:
        return "A stable fixed point coexists with this motion: another start would lead to it."
    return "A stable fixed point exists too, but this run has not come to rest there."


def spectrum(now: Portrait, before: Portrait, height: int = 290) -> Chart:
    """`before` is the portrait at the start of a drag, whose axes are kept if they can be."""
    found = now.spectrum
    if not found.at_fixed_point:
        meaning = "no fixed point was found, and one step does not decide stability"
    elif found.radius >= 1:
        meaning = "this one is unstable"
    else:
        meaning = "it rests here" if now.regime.period == 1 else "stable, but not reached"
    chart = eigenvalues(found, now.theory.radius, before.spectrum.radius)
    return replace(chart, height=height, note=f"Largest |λ| = {fixed(found.radius, 3)}: {meaning}.")


def eigenvalues(found: Spectrum, radius: float | None, reaching: float) -> Chart:
    """`radius` is the mean field's. The axes reach at least as far as `reaching`."""
    data = [line(_CIRCLE.real, _CIRCLE.imag, TEXT, "|λ| = 1", width=1)]
    if radius is not None:
        disc = radius * _CIRCLE
        data.append(line(disc.real, disc.imag, THEORY, f"mean field, ρ = {fixed(radius, 2)}"))
    values = found.eigenvalues.astype(np.complex64)
    data.append(points(values.real, values.imag, SIMULATION, size=4))
    largest = max(found.radius, radius or 0, reaching)
    end = math.sqrt(reach(largest**2, usual=1.8**2))
    layout = {
        "xaxis": axis("real part of λ", (-end, end)),
        "yaxis": axis("imaginary part", (-end, end), scaleanchor="x"),
    }
    title = f"Jacobian at {'a fixed point' if found.at_fixed_point else 'the last step'}"
    return Chart("spectrum", title, data, layout, span=4, paired=True)


def return_map(now: Portrait, before: Portrait, height: int = 290) -> Chart:
    ends, m = _window(now, before), now.last_means
    data = [
        line(ends, ends, MUTED, "no change", dash="dot", width=1),
        points(m[:-1], m[1:], SIMULATION, "simulation", size=7 if now.regime.period else 3),
    ]
    layout = {
        "xaxis": axis("mean activity m(t)", ends, nticks=4),
        "yaxis": axis("m(t + 1)", ends, nticks=4),
        "margin": {"l": 62},
    }
    return Chart("return-map", "Return map", data, layout, height, span=4, paired=True)


def _window(now: Portrait, before: Portrait) -> Limits:
    """Close on the points at rest. In a drag it is wide, and grows only if they would leave it."""
    centre = float(before.last_means.min() + before.last_means.max()) / 2
    usual = _CLOSE if now is before and now.regime.period != 1 else _WIDE
    half = reach(1.1 * float(np.abs(now.last_means - centre).max()), usual)
    return max(centre - half, -0.03), min(centre + half, 1.03)


def traces(now: Portrait, before: Portrait, height: int = 215) -> Chart:
    times, states = _times(now), now.last_states
    # The least saturated neurons are the ones that move.
    saturation = np.abs(before.last_states.mean(axis=0) - 0.5)[: states.shape[1]]
    data = [
        line(times, states[:, neuron], SERIES[colour], f"neuron {neuron}", width=1.2)
        for neuron, colour in zip(np.sort(np.argsort(saturation)[:3]), (0, 2, 3), strict=False)
    ]
    data.append(line(times, states.mean(axis=1), TEXT, "mean activity m"))
    layout = {"xaxis": _time_axis(times), "yaxis": axis("activation x", (-0.03, 1.03))}
    return Chart("traces", "A few neurons, and the mean", data, layout, height)


def activity(now: Portrait) -> Chart:
    times, size = _times(now), now.last_states.shape[1]
    shades = (255 * now.last_states.T).round().astype(np.uint8)
    data = [heat_map(shades, times, np.arange(size)), area_key(SIMULATION, "active, x = 1")]
    layout = {"xaxis": _time_axis(times), "yaxis": axis("neuron", (-0.5, size - 0.5), nticks=3)}
    return Chart("activity", "Every neuron", data, layout, span=4)


def _times(now: Portrait) -> Array:
    return np.arange(1 - len(now.last_states), 1, dtype=np.float32)


def _time_axis(times: Array) -> Spec:
    return axis("time, from the end of the run", (times[0], times[-1]))


def _exponent(now: Portrait) -> Cell:
    value, error = now.exponent.value, now.exponent.error
    if now.regime.name == "undecided" and value > -math.inf:
        return f"{significant(value, 2)} so far"  # a transient has no error that would hold
    return now.exponent if error >= _FINEST_ERROR else _number(value, 4)


def _number(value: float, decimals: int) -> Cell:
    return "−∞" if value == -math.inf else Rounded(value, decimals)


def _loss(loss: StabilityLoss | str | None) -> str:
    if loss is None:
        return f"none to {NETWORK['g'].high:,.0f}"
    return loss if isinstance(loss, str) else f"{significant(loss.gain)}, {loss.bifurcation}"
