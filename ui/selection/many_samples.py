"""The BIC page's view of a study: how often each criterion finds k⁰."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

import core
from core.arrays import Array
from core.plots.exports import Cell
from core.plots.numbers import Rounded
from core.plots.views import SERIES, Chart, Spec, Table, axis, line
from ui.kit import address
from ui.kit.board import board
from ui.selection.experiment import Experiment, study_job
from ui.selection.fields import BIC as settings
from ui.selection.fields import CRITERIA, FAMILY, criteria_of, penalty_code
from ui.selection.running import follow_study, offer
from ui.selection.sample_figures import size_axis
from ui.site import layout

_OUTCOMES = {
    "below": ("k̂ < k⁰", SERIES[4], "dash"),
    "above": ("k̂ > k⁰", SERIES[3], "dot"),
    "at": ("k̂ = k⁰", SERIES[0], "solid"),
}


def show() -> None:
    experiment, sizes = Experiment.of(settings.at_rest), settings["sizes"]
    replicates = settings["replicates"]
    experiment.check()
    experiment.check_work(sizes, replicates)
    progress = follow_study(
        study_job,
        *(experiment, sizes, replicates),
        key=experiment.study_code(sizes, replicates),
        count=lambda batches: sum(len(batch.replicates) for batch in batches),
        total=replicates,
        caption=f"The teacher has k⁰ = {experiment.teacher.k}. Bands are 95% confidence intervals.",
    )
    offer(partial(_take_away, experiment, progress.items if progress.done else []), progress.done)
    if not progress.items:
        board("study", status="" if progress.done else "Fitting the first samples…")
        return
    criteria = criteria_of(settings.values)
    if address.presenting():
        criteria = {name: criteria[name] for name in ("BIC", "AIC", FAMILY)}
    study = core.Study.combine(progress.items).rescored(criteria)
    shares = study.shares()
    columns = {name: shares[name].to_numpy().reshape(len(criteria), -1) for name in shares.columns}
    charts = [
        _shares_chart(name, penalty, {column: rows[row] for column, rows in columns.items()})
        for row, (name, penalty) in enumerate(criteria.items())
    ]
    if address.presenting():
        charts = [replace(chart, height=340) for chart in charts]
    board("study", *charts)


def _shares_chart(name: str, penalty: core.Penalty, shares: Mapping[str, Array]) -> Chart:
    n = shares["n"]
    bands: list[Spec] = []
    lines: list[Spec] = []
    for outcome, (label, colour, dash) in _OUTCOMES.items():
        outline = np.r_[shares[f"{outcome}_high"], shares[f"{outcome}_low"][::-1]]
        bands.append(
            line(np.r_[n, n[::-1]], outline, colour, width=0 if len(n) > 1 else 6)
            | {"fill": "toself", "fillcolor": colour, "opacity": 0.18, "hoverinfo": "skip"}
        )
        lines.append(
            line(n, shares[outcome], colour, label, dash=dash)
            | {"mode": "lines+markers", "marker": {"size": 4}}
        )
    axes = {"xaxis": size_axis(n.tolist()), "yaxis": axis("share of samples", (-0.03, 1.03))}
    label = f"{penalty.c:g} · D · nᵅ, α = {penalty.alpha:g}" if name == FAMILY else CRITERIA[name]
    note = f"H-4 {core.check_penalty(penalty).verdict}."
    note += f" At n = {n[-1]:,}, k̂ = k⁰ in {shares['at'][-1]:.0%}."
    return Chart(f"shares-{name}", label, bands + lines, axes, 205, span=4, note=note)


def _take_away(experiment: Experiment, batches: Sequence[core.Study]) -> None:
    """`batches` is empty while the study runs."""
    values = settings.at_rest
    study = core.Study.combine(batches).rescored(criteria_of(values)) if batches else None
    board("study-tables", *([_shares_table(study)] if study else []))
    count = len(study.replicates) if study else values["replicates"]
    layout.reproduce(
        f"{experiment.study_code(values['sizes'], count)}"
        f'study = study.rescored(core.PENALTIES | {{"{FAMILY}": {penalty_code(values, FAMILY)}}})\n'
        "print(study.shares())"
    )
    if study:
        layout.download_csv("Download every k̂ as CSV", "study.csv", study.described_table)


def _shares_table(study: core.Study) -> Table:
    limits = [(name, f"{name}_low", f"{name}_high") for name in ("below", "at", "above")]
    rows: list[list[Cell]] = [
        [f"{CRITERIA[row['criterion']]}, n = {row['n']:,}"]
        + [Rounded(row[name], 2) for names in limits for name in names]
        for row in study.shares().to_dict("records")
    ]
    columns = [text for name, *_ in limits for text in _headings(_OUTCOMES[name][0])]
    note = (
        f"Of the fits, {study.converged.mean():.0%} converged and "
        f"{study.at_bound.mean():.0%} touch the bound."
    )
    title = f"Shares of {len(study.replicates):,} samples, with 95% Wilson intervals"
    return Table("shares", title, ["Criterion", *columns], rows, note=note)


def _headings(outcome: str) -> tuple[str, str, str]:
    return outcome, f"{outcome}: low", f"{outcome}: high"
