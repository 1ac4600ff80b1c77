"""The BIC page's view of one growing sample."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
import streamlit as st

import core
from ui import jobs, layout
from ui.board import board
from ui.network_files import save_button
from ui.player import Frame, player, position_of
from ui.selection import sample_figures as figures
from ui.selection.experiment import QUICK_WORK, Experiment, download_sample, path_job
from ui.selection.fields import BIC as settings
from ui.selection.fields import penalty_code, penalty_of
from ui.selection.running import SLOT, offer
from ui.selection.scores import score_bars, score_table
from ui.settings import Values
from ui.views import Chart
from ui.widget import Event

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

    def charts(self, index: int) -> list[Chart]:
        choice, asked = self.choices[index], self.values["k"]
        wanted = choice.k_hat if asked == "best" else int(asked)
        k = min(choice.fits, key=lambda fitted: abs(fitted - wanted))
        k_hats = [each.k_hat for each in self.choices[: index + 1]]
        return [
            figures.fit_chart(self.view, choice, k),
            score_bars(choice, height=265, pickable=True),
            figures.units_chart(self.view, choice.fits[k]),
            figures.trace_chart(self.experiment, k_hats),
        ]

    def frame(self, index: int) -> Frame:
        choice = self.choices[index]
        # Frames would cover the board, which follows a drag of c or α at less cost.
        charts = [] if settings.dragging else self.charts(index)
        return Frame(f"n = {choice.n:,}: k̂ = {choice.k_hat}", {c.key: c for c in charts})


def show() -> None:
    experiment = Experiment.of(settings.at_rest)
    experiment.check()
    sizes = experiment.path_sizes
    heavy = experiment.work(sizes) > QUICK_WORK
    progress = jobs.follow(
        SLOT, path_job, experiment, key=experiment.path_code(sizes[-1]), long=heavy, wait=0.1
    )
    path = _Path(experiment, progress.items, settings.values)

    index = int(np.abs(np.log(np.divide(sizes, settings["n"]))).argmin())
    if position_of("n") != index:  # the link has moved n: a new run moves the player
        st.session_state["n-jumps"] = st.session_state.get("n-jumps", 0) + 1
    player(
        "n",
        "Sample size n",
        path.frame,
        ready=len(path.choices),
        total=len(sizes),
        run=f"{progress.key}-{st.session_state.get('n-jumps')}",
        look="dragging" if settings.dragging else str([settings[name] for name in _LOOK]),
        fps=6,
        start=index,
        strides=("size",),
        on_stop=lambda position: settings.update(n=sizes[position]),
    )

    arrived = index < len(path.choices)
    status = "" if arrived else progress.status("Fitting", total=len(sizes))
    if Experiment.of(settings.values) != experiment:
        status = "Release the slider to refit."
    charts = path.charts(min(index, len(path.choices) - 1)) if path.choices else []
    board("sample", *charts, status=status, on_pick=_view_picked)

    choice = path.choices[index] if arrived else None
    offer(partial(_take_away, experiment, sizes[index], choice), arrived)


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
