"""The selection on a visitor's table: its jobs, and the same work as lines of Python."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

import core
from core.arrays import Array
from core.limits import InputError
from core.plots.views import Chart, View
from ui import jobs
from ui.labs.your_data import figures
from ui.labs.your_data.columns import MOST_INPUTS
from ui.labs.your_data.settings import SETTINGS as settings
from ui.labs.your_data.source import APPLYING, FITTING, Source
from ui.site.own_table import OwnTable

_QUICK_WORK = 500_000  # cells times units
_FIRST_LOOK_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Analysis:
    choice: core.Selection
    effects: list[Chart]
    residuals: Chart
    held_out: pd.DataFrame | str | None  # the errors, why there are none, or None until known


def follow(source: Source, own: OwnTable) -> Analysis | str:
    """The analysis so far, or a line that says what is awaited."""
    if own.task == "classes":
        raise InputError(
            f"The target “{own.target}” is text, so its values are classes, which can be learnt in "
            "Training. Choosing the number of units needs a numeric target."
        )
    if len(own.inputs) > MOST_INPUTS:
        raise InputError(
            f"With a column for each category these are {len(own.inputs)} inputs, and the "
            f"selection takes at most {MOST_INPUTS}."
        )
    max_units, seed = settings.at_rest["max_units"], settings.at_rest["seed"]
    progress = jobs.follow(
        *(FITTING, analysis_job, own.examples, max_units, seed),
        long=own.examples.size * max_units > _QUICK_WORK,
        private=source.is_private,
        key=f"{own.key}/{max_units}/{seed}",
        wait=0.1,
    )
    return progress.items[-1] if progress.items else progress.status("Fitting every k")


def analysis_job(examples: pd.DataFrame, max_units: int, seed: int) -> Iterator[Analysis]:
    if len(examples) > 10 * _FIRST_LOOK_ROWS:
        with suppress(InputError):  # a column that seldom varies may be constant in these rows
            yield _fit(examples.sample(_FIRST_LOOK_ROWS, random_state=0), max_units, seed)
    whole = _fit(examples, max_units, seed)
    yield whole
    try:
        yield replace(whole, held_out=core.held_out_errors(*_arrays(examples), max_units, seed))
    except InputError as error:
        yield replace(whole, held_out=str(error))


def _fit(examples: pd.DataFrame, max_units: int, seed: int) -> Analysis:
    x, y = _arrays(examples)
    choice = core.select_hidden_units(x, y, 0, max_units, seed=seed)
    fitted = choice.predict(x)
    return Analysis(
        choice,
        figures.effect_charts(examples, core.effect_curves(choice.model, x), y - fitted),
        figures.residual_chart(examples, fitted),
        None,
    )


def follow_loaded(own: OwnTable, chosen: core.Regressor, loaded: core.Regressor) -> list[View]:
    key = f"{own.key}/{hash(chosen)}/{hash(loaded)}"
    arguments = own.examples, chosen, loaded
    return jobs.follow(APPLYING, loaded_job, *arguments, private=True, key=key, wait=0.1).items


def loaded_job(
    examples: pd.DataFrame, chosen: core.Regressor, loaded: core.Regressor
) -> Iterator[View]:
    x, y = _arrays(examples)
    yield figures.loaded_table(y, {"Chosen here": chosen, "Loaded": loaded}, x)


def code(own: OwnTable, result: Analysis) -> str:
    shared = "max_units={max_units}, seed={seed}".format_map(settings.at_rest)
    held_out = f"errors = core.held_out_errors(x, y, {shared})\nprint(errors)"
    return (
        f"{own.code}x, y = examples.iloc[:, :-1], examples.iloc[:, -1]\n"
        f"choice = core.select_hidden_units(x, y, min_units=0, {shared})\n"
        "print(choice.k_hat, choice.table, sep='\\n')\n"
        "curves = core.effect_curves(choice.model, x)\n"
    ) + held_out * (not isinstance(result.held_out, str))


def predictions(examples: pd.DataFrame, networks: dict[str, core.Regressor]) -> pd.DataFrame:
    """The rows used, with each network's prediction and residual."""
    x, y = _arrays(examples)
    added: dict[str, Array] = {}
    for prefix, network in networks.items():
        fitted = network.predict(x)
        added |= {f"{prefix}prediction": fitted, f"{prefix}residual": y - fitted}
    return pd.concat([examples.reset_index(allow_duplicates=True), pd.DataFrame(added)], axis=1)


def _arrays(examples: pd.DataFrame) -> tuple[Array, Array]:
    return np.asarray(examples.iloc[:, :-1]), np.asarray(examples.iloc[:, -1])
