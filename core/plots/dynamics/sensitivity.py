"""How one network answers a nudge, and a change of gain."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Array
from ...recurrent import GainSweep, LongRun
from ..views import MUTED, SIMULATION, THEORY, Chart, Spec, axis, line, points
from .parts import FAINT, area_key, gain_mark, heat_map

_LEVELS = 180


def distances(theory: Array, this: Array, others: Sequence[Array]) -> Chart:
    t = np.arange(len(theory))
    data = [
        *_other_seeds([(t, np.maximum(each, 1e-17)) for each in others], "other seeds"),
        line(t, np.maximum(this, 1e-17), SIMULATION, "this network"),
        line(t, np.maximum(theory, 1e-17), THEORY, "mean field"),
    ]
    layout = {
        "xaxis": axis("time t", (0, len(t) - 1)),
        "yaxis": axis("root mean squared distance", (-12, 0.2), type="log", dtick=3),
        "margin": {"l": 60},
    }
    return Chart("distance", "Two starts 10⁻⁶ apart", data, layout, span=4)


def exponents(
    sweep: GainSweep, theory: Sequence[LongRun], others: Sequence[GainSweep], g: float, top: float
) -> Chart:
    """`theory` has an entry for each gain of `sweep`."""
    infinite = np.array([each.exponent for each in theory], dtype=float)
    data = [
        *_other_seeds([(each.gains, each.exponents) for each in others], "other seeds, briefly"),
        line(sweep.gains, sweep.exponents, SIMULATION, "this network"),
        line(sweep.gains, infinite, THEORY, "N → ∞"),
    ]
    undecided = np.array([each.name == "undecided" for each in sweep.regimes])
    if undecided.any():
        places = sweep.gains[undecided], sweep.exponents[undecided]
        data.append(points(*places, SIMULATION, "still a transient", symbol="circle-open"))
    drawn = np.concatenate([trace["y"] for trace in data])
    highest = drawn[np.isfinite(drawn)].max(initial=-1)
    here = np.interp(g, sweep.gains, sweep.exponents.clip(min=-1e9))
    lowest = -1 if here < -1e8 else min(-1, 1.3 * here)
    layout = {
        "xaxis": axis("gain g", (0, top)),
        "yaxis": axis(
            "exponent, per step", (lowest, max(0.5, highest + 0.05)), zerolinecolor=MUTED
        ),
        "shapes": [gain_mark(g)],
    }
    note = "The orange line stops where the mean field has no single steady state."
    note *= bool(np.isnan(infinite).any())
    title = "Largest Lyapunov exponent"
    return Chart("exponents", title, data, layout, pickable=True, span=4, note=note)


def bifurcations(sweep: GainSweep, g: float, top: float) -> Chart:
    means = sweep.mean_activity
    low, high = float(means.min()) - 0.01, float(means.max()) + 0.01
    cells = ((means - low) * (_LEVELS / (high - low))).astype(int) * len(means)
    cells += np.arange(len(means))[:, None]
    visits = np.bincount(cells.ravel(), minlength=_LEVELS * len(means)).reshape(_LEVELS, -1)
    shades = np.where(visits, np.minimum(90 + 15 * visits, 255), 0).astype(np.uint8)
    levels = low + (np.arange(_LEVELS) + 0.5) * (high - low) / _LEVELS
    data = [heat_map(shades, sweep.gains, levels), area_key(SIMULATION, "visited at the end")]
    layout = {
        "xaxis": axis("gain g", (0, top)),
        "yaxis": axis("mean activity m", (low, high)),
        "shapes": [gain_mark(g)],
    }
    title, note = "Bifurcations of this network", "Click to go to a gain."
    return Chart("bifurcations", title, data, layout, pickable=True, span=4, note=note)


def _other_seeds(curves: Sequence[tuple[Array, Array]], name: str) -> list[Spec]:
    return [line(x, y, MUTED, name * (i == 0), width=1) | FAINT for i, (x, y) in enumerate(curves)]
