"""The published figures and tables, recomputed."""

from functools import partial

import streamlit as st

from core.limits import SEED
from core.recurrent.published import PRINTED, implied_skewness
from ui import jobs, layout, site
from ui.board import board
from ui.fields import Number
from ui.numbers import fixed
from ui.panels import main_panel, notice, panel
from ui.recurrent import published
from ui.settings import Settings

settings = Settings("published", seed=Number("Seed", 0, SEED))

layout.header(
    "Published results",
    "E. Daucé's figures and tables, recomputed: one neuron read in each of 10,000 networks.",
    settings,
)

FIGURES = [
    (
        "Figure 2.3 and Table 2.1: the gain hollows out the activations",
        "Table 2.1",
        published.BY_GAIN,
    ),
    ("Figure 2.4 and Table 2.2: the threshold tilts them", "Table 2.2", published.BY_THRESHOLD),
    ("Figure 2.2: the law settles in two steps", "", published.BY_TIME),
]


@main_panel
def recomputed() -> None:
    seed = settings["seed"]
    progress = jobs.follow("published", published.recompute_job, seed, wait=0.05)
    found = {result.column: result for result in progress.items}
    for heading, table, columns in FIGURES:
        st.header(heading, anchor=False)
        for column, place in zip(columns, st.columns(3, gap="medium"), strict=True):
            with place:
                result = found.get(column)
                views = [*result.charts(), *result.tables(table)] if result else []
                board(column.key, *views, status="" if result else progress.status("Simulating"))
                site.link("ensemble", "Open these settings", column.query(seed))
    notice(
        "A likely misprint: the skewness 0.0245 printed for g = 4, θ̄ = 0 repeats the cell for "
        "g = 2. That column's own M1, M2 and M3 give "
        f"{fixed(implied_skewness(PRINTED[4, 0]), 3)}.",
        "info",
    )
    st.caption(
        "Distance is (printed − ours) in standard errors of that difference. Both are samples of "
        "10,000 networks, so one distance in twenty should pass ±2 by chance. Rows and "
        "columns share their draws, so distances move together: try another seed. All panels have "
        "N = 100, J̄ = 0, σ_J = 1 and σ_θ = 0.1 and, unless stated, g = 4, θ̄ = 0 and t_m = 20."
    )
    settings.controls("seed", columns=5)


@panel
def take_away() -> None:
    layout.reproduce(published.code(settings["seed"]))
    samples = partial(published.samples_table, settings["seed"])
    layout.download_csv("Download the tables' samples as CSV", "samples.csv", samples)


recomputed()
take_away()
