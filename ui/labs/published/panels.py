"""The panels of the published results."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.plots import published as plots
from core.plots.numbers import fixed
from core.recurrent.published import PRINTED, Recomputed, implied_skewness
from ui.compute.task import Answer
from ui.kit import address
from ui.kit.board import board
from ui.kit.compute import compute
from ui.kit.panels import main_panel, notice, panel
from ui.labs.published.settings import SETTINGS
from ui.labs.published.tasks import Recompute
from ui.site import layout, navigation


@main_panel
def recomputed() -> None:
    answer = compute(Recompute(SETTINGS["seed"]))
    with st.container(horizontal=True, vertical_alignment="center", key="first-figure"):
        st.header("Figure 2.3 and Table 2.1: the gain hollows out the activations", anchor=False)
        with st.container(width=190):
            SETTINGS.controls("seed")
    _figure(answer, "g", (2, 4, 6))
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
    _figure(answer, "theta_bar", (0, 0.1, 0.2))
    st.header("Figure 2.2: the law settles in two steps", anchor=False)
    _figure(answer, "t_m", (1, 2, 100))
    if answer.done and not address.presenting():
        rows = partial(plots.table_samples, answer.items)
        layout.download_csv("Download the tables' samples as CSV", "samples.csv", rows)


def _figure(answer: Answer[Recomputed], parameter: str, values: Sequence[float]) -> None:
    for value, column in zip(values, st.columns(3, gap="medium"), strict=True):
        place = {"g": 4, "theta_bar": 0, "t_m": 20} | {parameter: value}
        found = next((each for each in answer.items if each.place == place), None)
        # In large type, two charts and their table fit the screen only side by side.
        views = plots.column(found, parameter, stacked=not address.presenting()) if found else []
        with column:
            board(f"{parameter}-{value}", *views, status="" if found else "Simulating…")
            query = place | {"pooled": "false", "seed": SETTINGS["seed"]}
            navigation.link("ensemble", "Open these settings", query)


@panel
def take_away() -> None:
    layout.reproduce(
        f"for g, theta_bar in {list(PRINTED)}:\n"
        "    net = core.RandomNetwork(g=g, theta_bar=theta_bar)\n"
        f"    sample = core.simulate(net, seed={SETTINGS['seed']})\n"
        "    print(core.compare_with_printed(sample))"
    )
