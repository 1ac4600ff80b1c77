"""One growing sample, or a study of many."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from html import escape

import numpy as np
import streamlit as st

import core
from core.limits import InputError
from core.plots.selection import sample as figures
from core.plots.selection.network import network_view
from core.plots.selection.scores import score_bars, score_table
from core.plots.selection.study import FAMILY, shares_charts, shares_table
from core.plots.views import Patch, View
from core.selection.hypotheses import check_moment
from ui.kit import address
from ui.kit.board import board
from ui.kit.compute import compute, so_far
from ui.kit.panels import main_panel, notice, panel
from ui.kit.player import Frame, player
from ui.kit.settings import Values
from ui.kit.widget import Event, mount
from ui.labs.bic import parts, python
from ui.labs.bic.settings import (
    SETTINGS,
    along_of,
    criteria_of,
    experiment_of,
    is_secret,
    penalty_of,
)
from ui.labs.bic.tasks import Experiment, Fits, ManySamples
from ui.labs.bic.teachers import MYSTERY, WEIGHTS, as_edited
from ui.site import layout
from ui.site.network_files import load_button, save_button

_PIXELS_PER_EM = 15
_RARE = (
    "seed",
    "max_units",
    "min_units",
    "bound",
    "eta",
    "activation",
    "input_df",
    "estimate_sigma",
)


@main_panel
def lab() -> None:
    controls, picture = layout.controls_and_picture()
    with controls:
        _controls()
    with picture:
        if not SETTINGS["study"]:
            mount("teacher-handles", "bic", {"view": "fit", "field": "handle"}, SETTINGS.edit)
            SETTINGS.follow_drags(_one_sample)
        elif is_secret(SETTINGS.values):
            notice("A study is scored against k⁰. Make your guess first.", "info")
        else:
            task = _study_task()
            done = parts.sample_count(parts.follow(task).items)
            caption = f"The teacher has k⁰ = {task.experiment.teacher.k}. Bands are 95% intervals."
            parts.progress(task, done, task.replicates, caption)
            SETTINGS.follow_drags(_many_samples)
        if not is_secret(SETTINGS.values) and (text := " ".join(_remarks())):
            notice(text, "info")


def _controls() -> None:
    values, is_mystery = SETTINGS.values, SETTINGS["teacher"] == MYSTERY
    teacher, *own = parts.teacher_controls(SETTINGS)
    SETTINGS.controls("study", teacher, *parts.only_if(is_mystery, "guess"), "sigma", *own)
    if is_mystery and not is_secret(values):
        notice(_guess_verdict(), "info")
    if values["study"]:  # it shows every penalty, and c and α set the last
        SETTINGS.controls("c", "alpha", folded=("replicates", "sizes", *_RARE))
    else:
        SETTINGS.controls(*parts.penalty_controls(SETTINGS))
        if address.offers("penalty", "c", "alpha"):
            st.html(_h4_verdict(penalty_of(values)))
        SETTINGS.controls(folded=("k", *_RARE, "along"))
    parts.edit_button(SETTINGS)
    if address.offers("teacher", "guess") and not values["study"]:
        label = "Another mystery" if is_mystery else "Guess k⁰"
        st.button(label, "mystery", icon=":material/help:", on_click=_draw_a_mystery)


def _h4_verdict(penalty: core.Penalty) -> str:
    failed = [clause for clause, held in core.penalty_clauses(penalty).items() if not held]
    verdict = "fails" if failed else "holds"
    needs = f": it needs {escape(failed[0]).replace('_n', '<sub>n</sub>')}" if failed else ""
    heading = f'<b class="{verdict}">{parts.MARKS[verdict]} H-4 {verdict}</b>'
    return f'<p class="h4-verdict" role="status">{heading}{needs}</p>'


def _draw_a_mystery() -> None:
    mystery = {"teacher": MYSTERY, "teacher_seed": random.randrange(10_000), "guess": "none"}
    unused = {name: SETTINGS.fields[name].default for name in WEIGHTS}  # keeps the link short
    SETTINGS.apply_preset(unused | mystery | {"n": 50, "k": "best"})


def _guess_verdict() -> str:
    guess, k0 = SETTINGS["guess"], experiment_of(SETTINGS.values).teacher.k
    opening = {"skip": "", str(k0): "Right. "}.get(guess, f"You guessed {guess}. ")
    return f"{opening}The teacher has k⁰ = {k0}."


def _one_sample() -> None:
    values, shows_truth = SETTINGS.values, not is_secret(SETTINGS.values)
    experiment, penalty = experiment_of(values), penalty_of(values)
    teacher, sizes, n = experiment.teacher, experiment.sizes, _size(experiment)
    here = compute(Fits(experiment, (n,)))  # asked for first, so that it comes first
    path = (so_far if SETTINGS.dragging else compute)(Fits(experiment, sizes))
    fits = {each.n: each for each in (*path.items, *here.items)}
    along, still = along_of(values, teacher), experiment_of(SETTINGS.at_rest)
    y_limits = figures.y_limits(still.teacher, along, still.sigma)
    above, below = (220, 145) if address.presenting() else (figures.HEIGHT, 228)

    def views(choice: core.Selection) -> list[View]:
        view, k = (
            figures.Slice(teacher, along, *experiment.sample(choice.n), y_limits),
            _shown(choice, values),
        )
        which = "The chosen network" if k == choice.k_hat else f"The best network with k = {k}"
        return [
            replace(figures.fit_chart(view, choice, k, shows_truth=shows_truth), height=above),
            score_bars(choice, height=above, pickable=True),
            network_view(choice.fits[k], which, height=below / _PIXELS_PER_EM),
        ]

    def frame(index: int) -> Frame | None:
        if sizes[index] not in fits:
            return None
        choice = fits[sizes[index]].rescored(penalty)
        now = Patch({2: {"x": [choice.n], "y": [choice.k_hat]}}, upto={1: index + 1})
        shown = {view.key: view for view in views(choice)}
        return Frame(f"n = {choice.n:,}: k̂ = {choice.k_hat}", {**shown, "trace": now})

    player(
        "n",
        "Sample size n",
        frame,
        ready=len(sizes),
        run=path.key,
        look=str((penalty, values["k"], along, shows_truth)),
        position=sizes.index(n),
        on_stop=lambda index: SETTINGS.update(n=sizes[min(index, len(sizes) - 1)]),
        fps=6,
        strides=("size",),
    )
    if n not in fits:
        return board("sample", status="Fitting…")
    choice = fits[n].rescored(penalty)
    k_hats = {
        each.n: each.rescored(penalty).k_hat
        for each in path.items
        if not SETTINGS.dragging or each.n <= n
    }
    trace = figures.trace_chart(
        k_hats, choice, teacher.k if shows_truth else None, experiment.max_units
    )
    status = "" if SETTINGS.dragging else path.status("Fitting the other sizes", len(sizes))
    board(
        "sample", *views(choice), replace(trace, height=below), status=status, on_pick=_show_picked
    )


def _shown(choice: core.Selection, values: Values) -> int:
    """The k to draw: k̂, or the nearest to the visitor's that was fitted."""
    wanted = choice.k_hat if values["k"] == "best" else int(values["k"])
    return min(choice.fits, key=lambda fitted: abs(fitted - wanted))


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
    values, experiment = SETTINGS.values, experiment_of(SETTINGS.values)
    yield from parts.remarks(values, range(values["min_units"], values["max_units"] + 1))
    if experiment.input_levels:
        yield (
            f"With only {experiment.input_levels} values of each input the theorem does not apply: "
            "a smaller network may match the truth on all of them."
        )
    elif check_moment(experiment.input_df).verdict == "fails":
        yield (
            "These inputs break H-2, so the theorem promises nothing. k̂ may well survive: the "
            "hypotheses are sufficient, not necessary."
        )


@panel
def take_away() -> None:
    links: dict[str, dict[str, object]] = {
        "BIC climbs to 1, AIC does not": {"study": "true"},
        "Underfitting": {"k": 1},
        "Overfitting": {"k": 6, "n": 40},
        "Too heavy a penalty": {"c": 0.2, "alpha": 1, "n": 20_000},
        "A faint unit takes many more points": {"teacher": "faint-step", "n": 100},
    }
    layout.try_these("bic", links)
    with st.container(), suppress(InputError):  # the main panel gives the reason
        _study_results() if SETTINGS["study"] else _sample_results()
    load_button("teacher-file", core.Regressor, _use_as_teacher, "Load a network as the teacher")


def _sample_results() -> None:
    values = SETTINGS.values
    experiment, penalty = experiment_of(values), penalty_of(values)
    n = _size(experiment)
    choices = [each.rescored(penalty) for each in compute(Fits(experiment, (n,))).items]
    views: list[View] = [*map(score_table, choices)]
    if choices and not is_secret(values):
        teacher, fit = experiment.teacher, choices[0].fits[_shown(choices[0], values)]
        views.insert(0, figures.units_chart(teacher, fit, along_of(values, teacher)))
    board("sample-tables", *views)
    if not is_secret(values):
        layout.reproduce(python.choice_code(experiment, n, penalty))
    with st.container(horizontal=True):
        parts.download_sample(experiment, n)
        for choice in choices:
            save_button(choice.model, f"network-k{choice.k_hat}-n{n}.json")


def _study_results() -> None:
    task, criteria = _study_task(), criteria_of(SETTINGS.values)
    if not is_secret(SETTINGS.values) and (batches := parts.follow(task).items):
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
