"""What a user should know about a verdict, in words, each with its remedy if it has one."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Array
from ..limits import quoted
from ..selection import Selection
from .exact import Formula
from .folds import Folds
from .noise import WILD_IN_COLUMN, Noise, skewness, wild_values
from .sample import Sample
from .words import counted, listed, number, with_reasons


@dataclass(frozen=True)
class Remedy:
    """`options` are keywords of `analyse`, to be given beside the others."""

    label: str
    options: dict[str, Any]


@dataclass(frozen=True)
class Remark:
    kind: str  # a fixed name, for programs
    text: str
    remedy: Remedy | None = None

    def __str__(self) -> str:
        return self.text


def on_reading(sample: Sample) -> Iterator[Remark]:
    """What was done to the table before any fit."""
    if sample.codes:
        places = [
            f"{number(code)} in {quoted(name)} ({counted(count, 'cell')})"
            for name, counts in sample.codes.items()
            for code, count in counts.items()
        ]
        remedy = Remedy("Fit them as values", {"keep_codes": True})
        yield Remark("missing code", f"Taken as a code for “missing”: {listed(places)}.", remedy)
    if sample.incomplete:
        rows = _rows(sample.incomplete)
        yield Remark("incomplete rows", f"Left out for lack of an input or the target: {rows}.")
    if sample.roles.left_out:
        yield Remark("left out", f"Not taken as inputs: {with_reasons(sample.roles.left_out)}.")
    target = sample.coding.target
    if target.bounds:
        low, high = map(number, target.bounds)
        meaning = f", as the chance of {quoted(target.categories[1])}" if target.categories else ""
        text = f"The target takes two values, so predictions are kept between {low} and {high}"
        yield Remark("two values", f"{text}{meaning}.")
    if target.log_shift is not None:
        yield Remark(
            "logarithm",
            f"The fit and its errors are those of {target.coded_names[0]}. Predictions are turned "
            f"back into typical values of {quoted(target.name)}, which lie below its means.",
            Remedy("Undo the logarithm", {"log_target": False}),
        )
    if sample.without_rows:
        remedy = Remedy("Put back", {"without_rows": ()})
        yield Remark("without rows", f"Left out as asked: {_rows(sample.without_rows)}.", remedy)


def on_formula(sample: Sample, formula: Formula | None) -> Remark:
    """With no `formula`, it is a network that matches the target."""
    start = f"{quoted(sample.roles.target)} is an exact function of"
    end = "to within rounding or a thousandth of its spread. BIC has no noise to weigh."
    if not formula:
        return Remark("exact", f"{start} the inputs, {end}")
    terms = list(dict.fromkeys(sample.owners[position] for position in formula.inputs))
    kind = "a linear one" if formula.is_linear else "a product of powers"
    others = [name for name in sample.roles.inputs if name not in terms]
    label = f"Leave out {'these inputs' if len(terms) > 1 else 'this input'}"
    remedy = Remedy(label, {"inputs": others}) if others else None
    return Remark("exact", f"{start} {listed(list(map(quoted, terms)))} ({kind}), {end}", remedy)


def on_residuals(
    sample: Sample, noise: Noise, folds: Folds, bic_is_overruled: bool
) -> list[Remark]:
    """What misleads BIC here. If it is overruled, there is always a word on why."""
    has_two_values = bool(sample.coding.target.bounds)
    if has_two_values:  # never Gaussian, and remarked on as such
        noise = Noise()
    if noise.skewness > 0 and _has_logarithm(sample) and not _is_wild_in_logarithm(sample.y):
        noise = replace(noise, wild=())
    # A wild target bends every fit, and with it the other residuals.
    found = [] if noise.wild else list(_on_noise(sample, noise, bic_is_overruled))
    found += [*_on_wild_values(sample, noise), *_on_folds(folds)]
    if bic_is_overruled and not found and not has_two_values:
        text = (
            "The residuals show no fault. What BIC’s larger network gains on the rows that it was "
            "fitted to does not clearly carry over to others; more rows could settle it."
        )
        return [Remark("no gain", text)]
    return found


def _on_folds(folds: Folds) -> Iterator[Remark]:
    if folds.copies:
        yield Remark(
            "repeated rows",
            f"{counted(folds.copies, 'row')} repeat{'s' * (folds.copies == 1)} an earlier one. BIC "
            "takes a copy for new evidence; here copies were held out together.",
        )
    if folds.correlation:
        yield Remark(
            "correlated rows",
            f"Each residual resembles the next (correlation {folds.correlation:.2f}), as in a time "
            f"series. BIC takes such drift for structure, so blocks of {folds.block_rows:,} rows "
            "were held out. A bend shorter than a block cannot be confirmed.",
        )


def _on_wild_values(sample: Sample, noise: Noise) -> Iterator[Remark]:
    """`noise.wild` may be explained by a wild input, which is then the value to name."""
    names, x = sample.examples.columns, sample.x
    cells = {row: (names[-1], sample.y[row]) for row in noise.wild}
    for position, column in enumerate(x.T):
        cells |= {
            row: (names[position], column[row]) for row in wild_values(column, WILD_IN_COLUMN)
        }
    if cells:
        labels = sample.examples.index[list(cells)].tolist()
        places = [
            f"{quoted(name)} is {number(value, 6)} in row {label}"
            for label, (name, value) in zip(labels, cells.values(), strict=True)
        ]
        yield Remark(
            "wild value",
            f"{listed(places)}, far from what the other rows suggest. One mistyped value can "
            "hide a true unit, or be given units of its own.",
            Remedy(f"Leave out {_rows(labels)}", {"without_rows": (*sample.without_rows, *labels)}),
        )


def _on_noise(sample: Sample, noise: Noise, bic_is_overruled: bool) -> Iterator[Remark]:
    """A departure is told if it has a remedy, or explains why BIC chose more units."""
    remedy = None
    if _has_logarithm(sample) and skewness(sample.y) > 0.5:
        remedy = Remedy("Fit the logarithm of the target", {"log_target": True})
    if noise.skewness and (bic_is_overruled or (remedy and noise.skewness > 0)):
        side = "above" if noise.skewness > 0 else "below"
        offered, remedy = (remedy, None) if noise.skewness > 0 else (None, remedy)
        yield Remark(
            "skewed noise",
            f"The residuals are skewed (skewness {number(noise.skewness, 2)}): a few rows lie far "
            f"{side} the fit, and BIC can spend units on them.",
            offered,
        )
    elif noise.excess_kurtosis and bic_is_overruled:
        yield Remark(
            "heavy tails",
            f"The residuals have heavy tails (kurtosis {noise.excess_kurtosis + 3:.1f}, where a "
            "Gaussian has 3), and BIC can spend units on the largest.",
        )
    remedy = remedy if noise.grows_with_prediction else None
    if noise.unevenness and (bic_is_overruled or remedy):
        along = ["the prediction", *map(quoted, sample.examples.columns)][noise.uneven_along]
        yield Remark(
            "uneven noise",
            f"The noise {'grows' if noise.unevenness > 0 else 'shrinks'} with {along}. BIC assumes "
            "one size of noise, and can spend units where it is largest.",
            remedy,
        )


def _has_logarithm(sample: Sample) -> bool:
    target = sample.coding.target
    return target.kind == "number" and target.log_shift is None and sample.y.min() >= 0


def _is_wild_in_logarithm(y: Array) -> bool:
    """If not, the largest values are only the end of a long tail."""
    return bool(wild_values(np.log(y[y > 0]), widths=4))


def on_drift(is_followed: bool) -> Iterator[Remark]:
    if is_followed:
        yield Remark(
            "drift",
            "More units predict the held-out blocks better, as they would on a random walk. They "
            "are not counted: noise that wanders from row to row explains the same more simply.",
        )


def on_line(trails_the_mean: bool) -> Iterator[Remark]:
    if trails_the_mean:
        yield Remark(
            "extrapolation",
            "The line predicts most rows far better than the mean, but fails on a few rows "
            "unlike the rest. Do not trust it beyond the conditions in this table.",
        )


def on_search(selection: Selection, units: int, tried: int, most: int) -> Iterator[Remark]:
    """`tried` is the M asked of the selection, and `most` the largest that a remedy may ask."""
    top = max(selection.fits)
    if top < tried and selection.k_hat == top:
        limit = f"more than {counted(top, 'unit')}" if top else "any network"
        yield Remark("few rows", f"There are too few rows to try {limit} on these inputs.")
    elif top < most and selection.k_hat == top <= units + 1:
        remedy = Remedy(f"Try up to {most} units", {"max_units": most})
        yield Remark("largest size", "k̂ is the largest size tried: more may do better.", remedy)
    elif units == top:
        yield Remark("largest size", "This is the largest size tried: more may do better.")
    if units and not selection.table.loc[units, "converged"]:
        yield Remark("not converged", "The fit of this network had not quite converged.")


def _rows(labels: Sequence[Hashable]) -> str:
    return f"row{'s' * (len(labels) > 1)} {listed([str(label) for label in labels])}"
