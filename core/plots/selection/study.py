"""A study of many samples: how often each criterion finds k⁰."""

from collections.abc import Mapping

import numpy as np

from ...arrays import Array
from ...selection import PENALTIES, Penalty, Study, check_penalty
from ...selection.criteria import PenaltyLike
from ..exports import Cell
from ..numbers import Rounded
from ..views import SERIES, Chart, Spec, Table, axis, line
from .sample import size_axis

FAMILY = "family"
CRITERIA = {name: name for name in PENALTIES} | {"linear": "Linear in n", FAMILY: "c · D · nᵅ"}
_OUTCOMES = {
    "below": ("k̂ < k⁰", SERIES[4], "dash"),
    "above": ("k̂ > k⁰", SERIES[3], "dot"),
    "at": ("k̂ = k⁰", SERIES[0], "solid"),
}


def shares_charts(study: Study, criteria: Mapping[str, PenaltyLike]) -> list[Chart]:
    shares = study.rescored(criteria).shares()
    columns = {name: shares[name].to_numpy().reshape(len(criteria), -1) for name in shares.columns}
    return [
        _shares_chart(name, penalty, {column: rows[row] for column, rows in columns.items()})
        for row, (name, penalty) in enumerate(criteria.items())
    ]


def _shares_chart(name: str, penalty: PenaltyLike, shares: Mapping[str, Array]) -> Chart:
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
    label = CRITERIA.get(name, name)
    if name == FAMILY and isinstance(penalty, Penalty):
        label = f"{penalty.c:g} · D · nᵅ, α = {penalty.alpha:g}"
    count = shares["replicates"][-1]
    right = f"{shares['at'][-1] * count:,.0f} of {count:,}"
    verdict = "undecided" if callable(penalty) else check_penalty(penalty).verdict
    note = f"H-4 {verdict}. At n = {n[-1]:,}, k̂ = k⁰ in {right}."
    return Chart(f"shares-{name}", label, bands + lines, axes, 205, span=4, note=note)


def shares_table(study: Study) -> Table:
    columns = {
        outcome + end: _OUTCOMES[outcome][0] + end.replace("_", ": ")
        for outcome in ("below", "at", "above")
        for end in ("", "_low", "_high")
    }
    rows: list[list[Cell]] = [
        [f"{CRITERIA.get(row['criterion'], row['criterion'])}, n = {row['n']:,}"]
        + [Rounded(row[name], 2) for name in columns]
        for row in study.shares().to_dict("records")
    ]
    note = (
        f"Of the fits, {study.converged.mean():.0%} converged and "
        f"{study.at_bound.mean():.0%} touch the bound."
    )
    title = f"Shares of {len(study.replicates):,} samples, with 95% Wilson intervals"
    return Table("shares", title, ["Criterion", *columns.values()], rows, note=note)
