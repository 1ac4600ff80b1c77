"""The simulated likelihood ratio of k⁰ + 1 against k⁰, beside a regular model's χ² law."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

import core
from core.arrays import Array
from core.limits import InputError
from core.plots.exports import Cell
from core.plots.numbers import Measured
from core.plots.views import SERIES, SIMULATION, TEXT, THEORY, Chart, Table, axis, line, points
from core.selection.identifiability import LEVEL, regular_df, regular_masses, regular_threshold
from ui.kit import address
from ui.kit.board import board
from ui.selection.experiment import Experiment, study_job
from ui.selection.fields import IDENTIFIABILITY as settings
from ui.selection.fields import RATIO_BOUNDS, RATIO_SIZES
from ui.selection.running import follow_study, offer
from ui.selection.sample_figures import size_axis
from ui.site import layout

_BINS = 24
_HEIGHT = 265
_COLOURS = (SERIES[2], SERIES[0], SERIES[4], SERIES[3], SERIES[6])


def ratio_job(
    experiments: Sequence[Experiment], sizes: Sequence[int], replicates: int
) -> Iterator[tuple[core.Study, ...]]:
    """The same samples under each bound, a batch at a time."""
    return zip(*(study_job(each, sizes, replicates) for each in experiments), strict=True)


def show() -> None:
    rest, replicates = settings.at_rest, settings["replicates"]
    base = Experiment.of(rest)
    base = replace(base, min_units=base.teacher.k, max_units=base.teacher.k + 1)
    sizes = sorted({*RATIO_SIZES, rest["n"]})
    experiments = _inside_their_bounds(base, sorted({*RATIO_BOUNDS, base.bound}))
    base.check_work(sizes * len(experiments), replicates)
    replace(base, bound=settings["bound"]).check()
    progress = follow_study(
        ratio_job,
        *(tuple(experiments.values()), sizes, replicates),
        key="".join(each.study_code(sizes, replicates) for each in experiments.values()),
        count=lambda rounds: sum(len(batches[0].replicates) for batches in rounds),
        total=replicates,
        caption=f"Each is fitted with k⁰ = {base.teacher.k} and {base.max_units} units.",
    )
    batches = dict(zip(experiments, zip(*progress.items, strict=True), strict=False))
    studies = {bound: core.Study.combine(parts) for bound, parts in batches.items()}
    bound, n = settings["bound"], settings["n"]
    finished = studies if progress.done else {}
    offer(partial(_take_away, base, sizes, finished), progress.done)
    if not studies or len(studies[bound].replicates) < 2:
        board("ratios", status="" if progress.done else "Fitting the first samples…")
        return
    tables = {each: core.ratio_table(study) for each, study in studies.items()}
    d = base.teacher.d
    charts = _histogram(studies, d, bound, n), _means(tables, d, bound, n)
    if address.presenting():
        board("ratios", *(replace(chart, height=380) for chart in charts))
    else:
        board("ratios", *charts, _rejections(tables, d, bound))


def _inside_their_bounds(base: Experiment, bounds: Sequence[float]) -> dict[float, Experiment]:
    experiments = {}
    for bound in bounds:
        experiment = replace(base, bound=bound)
        with suppress(InputError):  # the visitor is told on choosing that bound
            experiment.check()
            experiments[bound] = experiment
    return experiments


def _histogram(studies: Mapping[float, core.Study], d: int, bound: float, n: int) -> Chart:
    threshold = regular_threshold(d)
    edges = np.linspace(0, _BINS * np.ceil(2.5 * threshold / _BINS), _BINS + 1)
    shares = {  # all of them, so that the axis holds still under both sliders
        (each, size): np.histogram(ratios.clip(0, edges[-1]), edges)[0] / len(ratios)
        for each, size, ratios in _samples(studies)
    }
    centres, masses = (edges[1:] + edges[:-1]) / 2, regular_masses(edges, d)
    top = 0.1 * np.ceil(10 * max(1.2 * masses.max(), np.max(list(shares.values()))))
    bars = {"type": "bar", "x": centres, "y": shares[bound, n], "name": "simulation"}
    data = [
        bars | {"marker": {"color": SIMULATION, "opacity": 0.7, "line": {"width": 0}}},
        line(centres, masses, THEORY, f"χ², {regular_df(d)} degrees of freedom"),
        line([threshold] * 2, [0, top], THEORY, f"its {LEVEL:.0%} threshold", dash="dot", width=1),
    ]
    axes = {
        "xaxis": axis("2 (l(k⁰ + 1) − l(k⁰)); the last bar takes the rest", (0, edges[-1])),
        "yaxis": axis("share of samples", (0, top)),
        "bargap": 0.06,
    }
    return Chart("ratio", f"The ratio at n = {n:,}, bound {bound:g}", data, axes, _HEIGHT, span=6)


def _means(tables: Mapping[float, pd.DataFrame], d: int, bound: float, n: int) -> Chart:
    sizes = tables[bound].index.to_list()
    data = [line([sizes[0], sizes[-1]], [regular_df(d)] * 2, THEORY, "χ²", dash="dot")]
    for (each, table), colour in zip(tables.items(), _COLOURS, strict=False):
        means, errors = table["mean"].to_numpy(), table["mean_error"].to_numpy()
        trace = points(sizes, means, colour, f"bound {each:g}", errors)
        data.append(trace | {"mode": "lines+markers", "line": {"color": colour, "width": 1.5}})
    here = float(tables[bound]["mean"][n])
    data.append(points([n], [here], TEXT, size=15, symbol="circle-open"))
    top = 2 * np.ceil(0.6 * max(regular_df(d), *(table["mean"].max() for table in tables.values())))
    axes = {"xaxis": size_axis(sizes), "yaxis": axis("mean ratio", (0, top))}
    return Chart("mean-ratio", "Its mean as n and the bound grow", data, axes, _HEIGHT, span=6)


def _rejections(tables: Mapping[float, pd.DataFrame], d: int, bound: float) -> Table:
    columns = ["Bound", *(f"n = {n:,}" for n in tables[bound].index)]
    rows: list[list[Cell]] = [
        [f"{each:g}", *map(Measured, table["rejected"], table["rejected_error"])]
        for each, table in tables.items()
    ]
    title = f"Share of samples above the χ² threshold: {LEVEL:g} in a regular model"
    note = (
        "The spare unit is free to chase noise anywhere, and more so under a wider bound. "
        "With no bound the ratio diverges as n grows (Fukumizu). Errors are standard errors."
    )
    return Table("rejections", title, columns, rows, [list(tables).index(bound)], note=note)


def _take_away(
    experiment: Experiment, sizes: Sequence[int], studies: Mapping[float, core.Study]
) -> None:
    """`studies` is empty while they run."""
    study = studies.get(experiment.bound)
    count = len(study.replicates) if study else settings["replicates"]
    layout.reproduce(
        f"{experiment.study_code(sizes, count)}"
        "ratios = study.likelihood_ratios()\n"
        "print(core.ratio_table(study))"
    )
    if studies:
        layout.download_csv(
            "Download every ratio as CSV", "ratios.csv", partial(_all_ratios, studies)
        )


def _samples(studies: Mapping[float, core.Study]) -> Iterator[tuple[float, int, Array]]:
    """The ratios under each bound and at each n."""
    for bound, study in studies.items():
        for n, ratios in zip(study.sizes, study.likelihood_ratios().T, strict=True):
            yield bound, n, ratios


def _all_ratios(studies: Mapping[float, core.Study]) -> pd.DataFrame:
    rows = [
        (bound, n, replicate, ratio)
        for bound, n, ratios in _samples(studies)
        for replicate, ratio in enumerate(ratios)
    ]
    return pd.DataFrame(rows, columns=["bound", "n", "replicate", "ratio"])
