"""The BIC page's view of one growing sample."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import streamlit as st

import core
from core.plots.views import Chart
from ui import jobs
from ui.jobs import player, position_of
from ui.kit import address
from ui.kit.board import board
from ui.kit.player import Frame
from ui.kit.settings import Values
from ui.kit.widget import Event
from ui.selection import sample_figures as figures
from ui.selection.experiment import QUICK_WORK, Experiment, download_sample, previewed_path_job
from ui.selection.fields import BIC as settings
from ui.selection.fields import penalty_code, penalty_of
from ui.selection.running import SLOT, offer
from ui.selection.scores import score_bars, score_table
from ui.site import layout
from ui.site.network_files import save_button

_LOOK = ("penalty", "c", "alpha", "k", "along")


class _Path:
    """The fits that have arrived, under the current penalty."""

    def __init__(self, experiment: Experiment, fits: Sequence[core.Selection], values: Values):
        self.experiment, self.values = experiment, values
        self.choices = [each.rescored(penalty_of(values)) for each in fits]

    @cached_property
    def view(self) -> figures.Slice:
        along = min(self.values["along"], self.experiment.teacher.d) - 1
        return figures.slice_of(self.experiment, along)

    def charts(self, choice: core.Selection) -> list[Chart]:
        asked = self.values["k"]
        wanted = choice.k_hat if asked == "best" else int(asked)
        k = min(choice.fits, key=lambda fitted: abs(fitted - wanted))
        k_hats = [each.k_hat for each in self.choices if each.n <= choice.n]
        fit = figures.fit_chart(self.view, choice, k)
        scores = score_bars(choice, height=figures.HEIGHT, pickable=True)
        trace = figures.trace_chart(self.experiment, k_hats, choice)
        if address.presenting():
            above = [replace(chart, height=240) for chart in (fit, scores)]
            return [*above, replace(trace, span=12, height=130, paired=False)]
        return [fit, scores, figures.units_chart(self.view, choice.fits[k]), trace]

    def frame(self, index: int) -> Frame:
        choice = self.choices[index]
        # Frames would cover the board, which follows a drag of c or α at less cost.
        charts = [] if settings.dragging else self.charts(choice)
        return Frame(_caption(choice), {chart.key: chart for chart in charts})


def _caption(choice: core.Selection) -> str:
    return f"n = {choice.n:,}: k̂ = {choice.k_hat}"


def show() -> None:
    experiment = Experiment.of(settings.at_rest)
    experiment.check()
    sizes = experiment.path_sizes
    index = int(np.abs(np.log(np.divide(sizes, settings["n"]))).argmin())
    progress = jobs.follow(
        *(SLOT, previewed_path_job, experiment, sizes[index]),
        key=experiment.path_code(sizes[-1]),  # without n: moving it must not restart the path
        long=experiment.work(sizes) > QUICK_WORK,
        wait=0.1,
    )
    first_look, *fits = progress.items or [None]
    path = _Path(experiment, [fit for fit in fits if fit], settings.values)
    arrived = index < len(fits)
    shown: core.Selection | None
    frame: Callable[[int], Frame]
    if first_look and first_look.n == sizes[index] and not arrived:
        shown = first_look.rescored(penalty_of(settings.values))
        look = _caption(shown)
        frame, ready = lambda _: Frame(look, {}), 1  # it has no views, so the board shows through
    else:
        shown = path.choices[min(index, len(fits) - 1)] if fits else None
        frame, ready = path.frame, len(fits)
        look = "dragging" if settings.dragging else str([settings[name] for name in _LOOK])

    if position_of("n") != index:  # the link has moved n: a new run moves the player
        st.session_state["n-jumps"] = st.session_state.get("n-jumps", 0) + 1
    player(
        "n",
        "Sample size n",
        frame,
        ready=ready,
        total=len(sizes),
        run=f"{progress.key}-{st.session_state.get('n-jumps')}",
        look=look,
        fps=6,
        start=index,
        strides=("size",),
        on_stop=lambda position: settings.update(n=sizes[position]),
    )

    doing = "A first look; refining" if shown and shown.n == sizes[index] else "Fitting"
    status = "" if arrived else replace(progress, items=fits).status(doing, total=index + 1)
    if Experiment.of(settings.values) != experiment:
        status = "Release the slider to refit."
    board("sample", *(path.charts(shown) if shown else []), status=status, on_pick=_view_picked)
    offer(partial(_take_away, experiment, sizes[index], shown if arrived else None), arrived)


def _view_picked(event: Event) -> None:
    """A click on a bar shows that k, and a second one goes back to k̂."""
    k = str(min(max(round(event["x"]), 0), settings["max_units"]))
    settings.update(k="best" if k == settings["k"] else k)


def _take_away(experiment: Experiment, n: int, choice: core.Selection | None) -> None:
    values = settings.at_rest
    board("sample-tables", *([score_table(choice)] if choice else []))
    layout.reproduce(
        f"{experiment.path_code(n)}"
        f"choice = choice.rescored({penalty_code(values, values['penalty'])})\n"
        "print(choice.k_hat, choice.table, sep='\\n')"
    )
    with st.container(horizontal=True):
        download_sample(experiment, n)
        if choice:
            save_button(choice.model, f"network-k{choice.k_hat}-n{n}.json")
