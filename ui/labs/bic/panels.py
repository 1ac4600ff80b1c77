"""One growing sample, or a study of many."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import streamlit as st

import core
from core.limits import InputError
from core.plots.selection import sample as figures
from core.plots.selection.scores import score_bars, score_table
from core.plots.selection.study import FAMILY, shares_charts, shares_table
from core.plots.views import Patch, View
from ui.kit import address
from ui.kit.board import board
from ui.kit.compute import compute, so_far
from ui.kit.panels import main_panel, notice, panel
from ui.kit.player import Frame, player
from ui.kit.widget import Event
from ui.labs.bic import parts, python
from ui.labs.bic.settings import SETTINGS, criteria_of, experiment_of, penalty_of
from ui.labs.bic.tasks import Experiment, Fits, ManySamples
from ui.labs.bic.teachers import as_edited, teacher_of
from ui.site import layout
from ui.site.network_files import load_button, save_button

_RARE = ("seed", "max_units", "min_units", "bound", "eta", "activation", "input_df")


@main_panel
def lab() -> None:
    controls, picture = layout.controls_and_picture()
    with controls:
        SETTINGS.controls("study", *parts.teacher_controls(SETTINGS), "sigma")
        if SETTINGS["study"]:  # it shows every penalty
            SETTINGS.controls("c", "alpha", "replicates")
        else:
            parts.penalty_controls(SETTINGS)
        own = ("sizes",) if SETTINGS["study"] else ("k", "along")
        SETTINGS.controls(folded=(*_RARE, "estimate_sigma", *own))
        parts.edit_button(SETTINGS)
    with picture:
        if SETTINGS["study"]:
            task = _study_task()
            done = parts.sample_count(parts.follow(task).items)
            caption = f"The teacher has k⁰ = {task.experiment.teacher.k}. Bands are 95% intervals."
            parts.progress(task, done, task.replicates, caption)
        SETTINGS.follow_drags(_many_samples if SETTINGS["study"] else _one_sample)
        for text in _remarks():
            notice(text, "info")


def _one_sample() -> None:
    values = SETTINGS.values
    experiment, penalty = experiment_of(values), penalty_of(values)
    sizes, n = experiment.sizes, _size(experiment)
    here = compute(Fits(experiment, (n,)))  # asked for first, so that it comes first
    path = (so_far if SETTINGS.dragging else compute)(Fits(experiment, sizes))
    choices = {each.n: each.rescored(penalty) for each in (*path.items, *here.items)}
    along = min(values["along"], experiment.teacher.d) - 1
    still = experiment_of(SETTINGS.at_rest)
    y_limits = figures.y_limits(still.teacher, along, still.sigma)

    def views(choice: core.Selection) -> list[View]:
        wanted = choice.k_hat if values["k"] == "best" else int(values["k"])
        k = min(choice.fits, key=lambda fitted: abs(fitted - wanted))
        view = figures.Slice(experiment.teacher, along, *experiment.sample(choice.n), y_limits)
        return [
            figures.fit_chart(view, choice, k),
            score_bars(choice, height=figures.HEIGHT, pickable=True),
            figures.units_chart(view, choice.fits[k]),
        ]

    def frame(index: int) -> Frame | None:
        if (choice := choices.get(sizes[index])) is None:
            return None
        now = Patch({2: {"x": [choice.n], "y": [choice.k_hat]}}, upto={1: index + 1})
        shown = {view.key: view for view in views(choice)}
        return Frame(f"n = {choice.n:,}: k̂ = {choice.k_hat}", {**shown, "trace": now})

    player(
        "n",
        "Sample size n",
        frame,
        ready=len(sizes),
        run=path.key,
        look=str((penalty, values["k"], along)),
        position=sizes.index(n),
        on_stop=lambda index: SETTINGS.update(n=sizes[min(index, len(sizes) - 1)]),
        fps=6,
        strides=("size",),
    )
    if n not in choices:
        return board("sample", status="Fitting…")
    k_hats = {each.n: choices[each.n].k_hat for each in path.items}
    trace = figures.trace_chart(k_hats, choices[n], experiment.teacher.k, experiment.max_units)
    status = "" if SETTINGS.dragging else path.status("Fitting the other sizes", len(sizes))
    shown = [*views(choices[n]), trace]
    if address.presenting():  # the units' chart would not fit
        shown[2:] = [replace(trace, span=12, height=130, paired=False)]
    board("sample", *shown, status=status, on_pick=_show_picked)


def _size(experiment: Experiment) -> int:
    return min(experiment.sizes, key=lambda size: abs(np.log(size / SETTINGS["n"])))


def _show_picked(event: Event) -> None:
    """A click on a bar shows that k, and a second one goes back to k̂."""
    k = str(min(max(round(event["x"]), 0), SETTINGS["max_units"]))
    SETTINGS.update(k="best" if k == SETTINGS["k"] else k)


def _study_task() -> ManySamples:
    """A study is too long to follow a drag, except that of its penalty."""
    return ManySamples(experiment_of(SETTINGS.at_rest), SETTINGS["sizes"], SETTINGS["replicates"])


def _many_samples() -> None:
    batches, criteria = parts.follow(_study_task()).items, criteria_of(SETTINGS.values)
    if not batches:
        return board("study", status="No sample is finished yet.")
    if address.presenting():
        criteria = {name: criteria[name] for name in ("BIC", "AIC", FAMILY)}
    charts = shares_charts(core.Study.combine(batches), criteria)
    is_behind = experiment_of(SETTINGS.values) != experiment_of(SETTINGS.at_rest)
    board(
        "study",
        *(replace(chart, height=340) if address.presenting() else chart for chart in charts),
        status="Release the slider to start a new study." if is_behind else "",
    )


def _remarks() -> Iterator[str]:
    """What a visitor may not expect of these settings."""
    values = SETTINGS.values
    written, k0 = teacher_of(values).k, experiment_of(values).teacher.k
    if k0 < written:
        yield f"The teacher has {written} units, but its function needs only k⁰ = {k0}."
    if k0 > values["max_units"]:
        yield f"M is below k⁰ = {k0}, so k̂ cannot reach it."
    if k0 < values["min_units"]:
        yield "Set the fewest units to 0, or k̂ cannot reach k⁰."


@panel
def take_away() -> None:
    links: dict[str, dict[str, object]] = {
        "BIC climbs to 1, AIC does not": {"study": "true"},
        "Underfitting": {"k": 1},
        "Overfitting": {"k": 6, "n": 40},
        "Too heavy a penalty": {"penalty": "linear", "n": 20_000},
        "A faint unit takes many more points": {"teacher": "faint-step", "n": 100},
    }
    layout.try_these("bic", links)
    with st.container(), suppress(InputError):  # the main panel gives the reason
        _study_results() if SETTINGS["study"] else _sample_results()
    load_button("teacher-file", core.Regressor, _use_as_teacher, "Load a network as the teacher")


def _sample_results() -> None:
    experiment, penalty = experiment_of(SETTINGS.values), penalty_of(SETTINGS.values)
    n = _size(experiment)
    choices = [each.rescored(penalty) for each in compute(Fits(experiment, (n,))).items]
    board("sample-tables", *map(score_table, choices))
    layout.reproduce(python.choice_code(experiment, n, penalty))
    with st.container(horizontal=True):
        parts.download_sample(experiment, n)
        for choice in choices:
            save_button(choice.model, f"network-k{choice.k_hat}-n{n}.json")


def _study_results() -> None:
    task, criteria = _study_task(), criteria_of(SETTINGS.values)
    if batches := parts.follow(task).items:
        study = core.Study.combine(batches).rescored(criteria)
        board("study-tables", shares_table(study))
        family = python.penalty_code(criteria[FAMILY])
        layout.reproduce(
            f"{python.study_code(task, len(study.replicates))}"
            f'study = study.rescored(core.PENALTIES | {{"{FAMILY}": {family}}})\n'
            "print(study.shares())"
        )
        layout.download_csv("Download every k̂ as CSV", "study.csv", study.described_table)


def _use_as_teacher(network: core.Regressor) -> None:
    changes = as_edited(network)
    experiment_of(SETTINGS.values | changes).check()
    SETTINGS.apply_preset(changes)
