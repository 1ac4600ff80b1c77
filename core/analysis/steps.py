"""The analysis of a table, from its columns to the verdict."""

from __future__ import annotations

from collections.abc import Collection, Generator, Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Array
from ..limits import SEED, Range
from ..selection import Regressor, Selection
from ..selection.limits import UNITS
from ..selection.model import parameter_count
from ..steps import finish, noting
from . import exact, remarks
from .drift import choice_with_drift
from .effects import input_effects, on_fitted_scale
from .fitting import fit_networks, rivals
from .folds import deal
from .held_out import LINE, MEAN, HeldOut, hold_out, place_of
from .intervals import Misses
from .noise import Noise, examine
from .result import Analysis
from .sample import Sample, check_analysable, choose_roles, prepare
from .support import supported
from .words import counted

FIRST_UNITS, MOST_UNITS = 6, 10  # M at first, and once the largest size has won
_MOST_WORK = 2e9  # rows × parameters²: beyond it M grows only when asked, as that takes minutes


def analyse(
    table: pd.DataFrame,
    target: str | None = None,
    inputs: Sequence[str] | None = None,
    seed: int = 0,
    *,
    max_units: int | None = None,
    log_target: bool = False,
    without_rows: Collection[Hashable] = (),
    keep_codes: bool = False,
    progress: bool = False,
) -> Analysis:
    """Whether unseen rows support the mean, a straight line or a network, and of how many units.

    None stands for the default: the last column of numbers as `target`, all that could explain it
    as `inputs`, and 6 as `max_units`, or 10 if BIC then chooses 6. `without_rows` are labels in the
    table's index. `keep_codes` fits numbers such as −999 as values.

    >>> table = core.read_table(core.sample_table("motorcycle"))
    >>> core.analyse(table, "acceleration_g").best
    'network'
    """
    roles = choose_roles(table, target, inputs, keep_codes)
    sample = prepare(table, roles, log_target, without_rows, keep_codes)
    return finish(analyse_in_steps(sample, seed, max_units), progress)


def analyse_in_steps(
    sample: Sample, seed: int = 0, max_units: int | None = None
) -> Generator[str | Selection | None, None, Analysis]:
    """`analyse` as a generator, which returns its result.

    It yields after each short piece of work: a phrase when it turns to something new, BIC's own
    selection once that is known, and otherwise None.
    """
    check_analysable(sample)
    seed, x, y = SEED.check_int("seed", seed), sample.x, sample.y
    tried = Range(1, UNITS.high, whole=True).check_int(
        "max_units", FIRST_UNITS if max_units is None else max_units
    )
    formula = exact.formula(x, y)
    is_linear = bool(formula and formula.is_linear)

    selection = yield from _select(sample, tried, seed)
    can_grow = len(y) * parameter_count(MOST_UNITS, x.shape[1]) ** 2 <= _MOST_WORK
    if max_units is None and selection.k_hat == tried and can_grow and not is_linear:
        selection = yield from _select(sample, tried := MOST_UNITS, seed)
    yield selection
    models, scores = rivals(selection, x, y)
    chosen = place_of(selection.k_hat)
    eligible = models[: LINE + selection.k_hat + 1]
    beyond_drift = choice_with_drift(x, y, eligible, scores)
    yield None

    folds, bounds = deal(x, y, models[beyond_drift], seed), sample.coding.target.bounds
    held_out = yield from hold_out(x, y, folds, max(selection.fits), seed, bounds)
    yield None
    noise = _noise(sample, eligible, held_out)
    in_blocks = bool(folds.correlation)
    trusts_bic = noise.is_gaussian and not in_blocks and not folds.copies
    place = LINE if is_linear else supported(held_out, scores, chosen, trusts_bic, in_blocks)
    follows_drift = in_blocks and place > max(beyond_drift, LINE)
    if follows_drift:
        place = supported(held_out, scores, beyond_drift, trusts_bic, in_blocks)

    yield None
    units = max(place - LINE, 0)
    if formula or held_out.rmse[place] < exact.TOLERANCE * y.std():
        findings = [remarks.on_formula(sample, formula)]
    else:
        bic_is_overruled = place < chosen and scores[place] < scores[chosen]
        findings = [
            *remarks.on_residuals(sample, noise, folds, bic_is_overruled),
            *remarks.on_drift(follows_drift),
            *remarks.on_line(place == LINE and held_out.rmse[LINE] > held_out.rmse[MEAN]),
            *remarks.on_search(selection, units, tried, MOST_UNITS),
        ]
    return Analysis(
        {MEAN: "mean", LINE: "line"}.get(place, "network"),
        units,
        replace(models[place], coding=sample.coding),
        selection.with_coding(sample.coding),
        _error_table(held_out, scores, place),
        [*findings, *remarks.on_reading(sample)],
        input_effects(models[place], sample),
        sample,
        _misses(sample, models[place], held_out, place, noise),
        folds.batch,
    )


def _select(sample: Sample, max_units: int, seed: int) -> Generator[str | None, None, Selection]:
    doing = f"Fitting up to {counted(max_units, 'unit')} to {len(sample.y):,} rows"
    return noting(fit_networks(sample.x, sample.y, max_units, seed), doing)


def _noise(sample: Sample, models: list[Regressor], held_out: HeldOut) -> Noise:
    """What is left by the model that comes nearest to most unseen rows."""
    place = int(np.nanargmin(np.abs(held_out.residuals[: len(models)]).mean(axis=1)))
    fitted = models[place].predict(sample.x)
    residuals = sample.y - fitted
    residuals[held_out.rows] = held_out.residuals[place]
    return examine(sample.x, sample.y, fitted, residuals)


def _misses(
    sample: Sample, model: Regressor, held_out: HeldOut, place: int, noise: Noise
) -> Misses:
    x, along = sample.x[held_out.rows], noise.uneven_along if noise.unevenness else 0
    if x.shape[1] == 1 or place == MEAN:  # the prediction then says less than an input does
        along = along or 1
    fitted = on_fitted_scale(model, sample).predict(x)
    return Misses.of(x, fitted, held_out.residuals[place], along)


def _error_table(held_out: HeldOut, scores: Array, place: int) -> pd.DataFrame:
    units = [0, *range(len(scores) - 1)]
    table = pd.DataFrame({"units": units, "score": scores}).join(held_out.errors(against=place))
    return table.set_axis(["mean", "line", *(counted(k, "unit") for k in units[2:])])
