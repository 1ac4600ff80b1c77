"""The figures of random networks' results."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ... import recurrent
from ...arrays import Array, finite_array
from ...limits import InputError
from ...recurrent import GainSweep, MeanField, NetworkRun, PhaseDiagram, Sample, Spectrum
from ...recurrent.dynamics.stationary import long_runs
from ...recurrent.summary import U_BINS, X_EDGES, Summary, u_reach
from .. import ensemble
from ..dynamics import members, motion, network, phases, sensitivity
from ..dynamics.network import Portrait
from ..views import SIMULATION, TEXT, THEORY, Chart, Spec

_NO_THEORY = recurrent.LongRun(recurrent.Phase.ORDERED, radius=None)  # for a matrix of one's own


def _histograms(summary: Summary) -> list[Chart]:
    activations = ensemble.x_histogram(summary, top=1.625)
    potentials = ensemble.u_histogram(summary, u_reach(summary.law))
    return [activations, potentials] if summary.t_m else [activations]


def _law(law: MeanField) -> list[Chart]:
    """The histograms of no sample, so that the theory's curves are left."""
    has_potentials, nothing = not np.isnan(law.u_mean), law.values * np.nan
    u_below = law.u_cdf(np.linspace(-1, 1, U_BINS + 1) * u_reach(law))
    empty = Summary(law, int(has_potentials), 0, u_below, 0 * X_EDGES, nothing, nothing)
    return [_without(chart, SIMULATION) for chart in _histograms(empty)]


def _settling(found: recurrent.Settling) -> list[Chart]:
    if len(found.moments) < 2:
        raise InputError("A figure of settling needs at least two steps.")
    return [members.settling_moments(found), members.movement(found)]


def _portrayed(*charts: Callable[[Portrait, Portrait], Chart]) -> Callable[[Any], list[Chart]]:
    def draw(run: NetworkRun) -> list[Chart]:
        net = run.drawn.drawn_from
        portrait = Portrait.of(run, recurrent.long_run(net) if net else _NO_THEORY)
        return [chart(portrait, portrait) for chart in charts]

    return draw


def _distance(run: NetworkRun) -> list[Chart]:
    net, own = run.drawn.drawn_from, recurrent.separation(run.drawn)
    if net is None:
        return [_without(sensitivity.distances(own, own, []), THEORY)]
    return [sensitivity.distances(recurrent.mean_field_separation(net), own, [])]


def _autocorrelation(run: NetworkRun) -> list[Chart]:
    net, theory = run.drawn.drawn_from, None
    with suppress(InputError):  # the mean field has no single steady state
        theory = recurrent.mean_field_autocorrelation(net) if net else None
    return [motion.autocorrelation(run.autocorrelation(), theory)]


def _spectrum(found: Spectrum) -> list[Chart]:
    return [network.eigenvalues(found, radius=None, reaching=0)]


def _exponents(sweep: GainSweep) -> list[Chart]:
    net, top = sweep.drawn_from, float(sweep.gains.max())
    sweep = _in_order(sweep)
    theory = long_runs(net, sweep.gains) if net else [_NO_THEORY] * len(sweep.gains)
    chart = _unmarked(sensitivity.exponents(sweep, theory, [], top / 2, top))
    return [chart if net else _without(chart, THEORY)]


def _bifurcations(sweep: GainSweep) -> list[Chart]:
    sweep = _in_order(sweep)
    if len(sweep.gains) < 2:
        raise InputError("A bifurcation diagram needs a sweep of at least two gains.")
    chart = _unmarked(sensitivity.bifurcations(sweep, 0, sweep.gains[-1]))
    return [_on_grid(chart, x=sweep.gains)]


def _in_order(sweep: GainSweep) -> GainSweep:
    _, order = np.unique(sweep.gains, return_index=True)
    arrays = (sweep.gains, sweep.exponents, sweep.errors, sweep.mean_activity)
    gains, exponents, errors, means = (each[order] for each in arrays)
    regimes = tuple(sweep.regimes[index] for index in order)
    return GainSweep(gains, exponents, errors, means, regimes)


def _phases(found: PhaseDiagram) -> list[Chart]:
    gains, columns = np.unique(found.gains, return_index=True)
    thresholds, rows = np.unique(found.thresholds, return_index=True)
    if min(len(gains), len(thresholds)) < 2:
        raise InputError("A figure of phases needs at least two gains and two thresholds.")
    found = replace(found, gains=gains, thresholds=thresholds, phase=found.phase[rows][:, columns])
    chart = _without(phases.diagram(found, recurrent.RandomNetwork()), TEXT)
    return [replace(_on_grid(chart, x=gains, y=thresholds), title="Phases of the mean field")]


def _curve(title: str, chart_of: Callable[[Array], Chart]) -> Callable[[Any], list[Chart]]:
    """An array may hold theory or simulation, so it takes the colour of neither."""

    def draw(array: Array) -> list[Chart]:
        values = finite_array("result", array)
        if values.ndim != 1 or not values.size:
            raise InputError(f"result must be one row of numbers, not of shape {values.shape}.")
        chart = chart_of(values)
        neutral = {"name": "", "mode": "lines", "line": {"color": TEXT}, "marker": {}}
        return [replace(chart, title=title, data=[chart.data[0] | neutral])]

    return draw


def _without(chart: Chart, colour: str) -> Chart:
    def has_it(trace: Spec) -> bool:
        return any(trace.get(part, {}).get("color") == colour for part in ("line", "marker"))

    return replace(chart, data=[trace for trace in chart.data if not has_it(trace)])


def _unmarked(chart: Chart) -> Chart:
    """Without the page's mark at its current gain."""
    return replace(chart, layout=chart.layout | {"shapes": []})


def _on_grid(chart: Chart, **places: Array) -> Chart:
    """A page's heat map has even cells. A user's gains need not be even."""
    return replace(chart, data=[chart.data[0] | places, *chart.data[1:]])


CURVES: dict[str, Callable[[Any], Sequence[Chart]]] = {
    "distance": _curve("Distance between two starts", lambda d: sensitivity.distances(d, d, [])),
    "autocorrelation": _curve("Autocorrelation", lambda c: motion.autocorrelation(c, None)),
}
FIGURES: dict[type, dict[str, Callable[[Any], Sequence[Chart]]]] = {
    Sample: {"histograms": lambda sample: _histograms(Summary.of(sample))},
    MeanField: {"histograms": _law},
    recurrent.Settling: {"settling": _settling},
    NetworkRun: {
        "portrait": _portrayed(network.spectrum, network.return_map, network.traces),
        "traces": _portrayed(network.traces),
        "return_map": _portrayed(network.return_map),
        "spectrum": _portrayed(network.spectrum),
        "activity": _portrayed(lambda portrait, _: network.activity(portrait)),
        "distance": _distance,
        "autocorrelation": _autocorrelation,
    },
    Spectrum: {"spectrum": _spectrum},
    recurrent.LyapunovSpectrum: {"exponents": lambda found: [motion.all_exponents(found)]},
    GainSweep: {"exponents": _exponents, "bifurcations": _bifurcations},
    PhaseDiagram: {"phases": _phases},
    np.ndarray: CURVES,
}
