"""The published figures and tables, recomputed."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.limits import SEED
from core.plots.numbers import fixed
from core.recurrent.published import PRINTED, implied_skewness
from ui import jobs
from ui.kit import address
from ui.kit.board import board
from ui.kit.fields import Number
from ui.kit.panels import main_panel, notice, panel
from ui.kit.settings import Settings
from ui.recurrent import published
from ui.site import layout, navigation

Results = jobs.Progress[published.Recomputed]

settings = Settings("published", seed=Number("Seed", 0, SEED))

layout.header(
    "Published results",
    "E. Daucé's figures and tables, recomputed: see how close we come to the printed numbers.",
    settings,
)


def figure(table: str, columns: Sequence[published.Column], progress: Results) -> None:
    found = {result.column: result for result in progress.items}
    for column, place in zip(columns, st.columns(3, gap="medium"), strict=True):
        with place:
            result = found.get(column)
            views = [*result.charts(), *result.tables(table)] if result else []
            board(column.key, *views, status="" if result else progress.status("Simulating"))
            navigation.link("ensemble", "Open these settings", column.query(settings["seed"]))


@main_panel
def recomputed() -> None:
    progress = jobs.follow("published", published.recompute_job, settings["seed"], wait=0.05)
    with st.container(horizontal=True, vertical_alignment="center", key="first-figure"):
        st.header("Figure 2.3 and Table 2.1: the gain hollows out the activations", anchor=False)
        with st.container(width=190):
            settings.controls("seed")
    figure("Table 2.1", published.BY_GAIN, progress)
    st.caption(
        "Distance is (printed − ours) in standard errors of that difference. Both read one neuron "
        "in each of 10,000 networks, so one distance in twenty should pass ±2 by chance. Rows and "
        "columns share their draws, so distances move together: try another seed. All panels have "
        "N = 100, J̄ = 0, σ<sub>J</sub> = 1, σ<sub>θ</sub> = 0.1 and, unless stated, g = 4, θ̄ = 0 "
        "and t<sub>m</sub> = 20.",
        unsafe_allow_html=True,
    )
    notice(
        "A likely misprint: the skewness 0.0245 printed for g = 4, θ̄ = 0 repeats the cell for "
        "g = 2. That column's own M1, M2 and M3 give "
        f"{fixed(implied_skewness(PRINTED[4, 0]), 3)}.",
        "info",
    )
    st.header("Figure 2.4 and Table 2.2: the threshold tilts them", anchor=False)
    figure("Table 2.2", published.BY_THRESHOLD, progress)
    st.header("Figure 2.2: the law settles in two steps", anchor=False)
    figure("", published.BY_TIME, progress)
    if progress.done and not address.presenting():
        samples = partial(published.samples_table, progress.items)
        layout.download_csv("Download the tables' samples as CSV", "samples.csv", samples)


@panel
def take_away() -> None:
    layout.reproduce(published.code(settings["seed"]))


recomputed()
take_away()
