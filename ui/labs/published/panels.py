"""The panels of the published results."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.plots import published as plots
from core.plots.views import View
from core.recurrent.published import PRINTED, Recomputed
from ui.compute.task import Answer
from ui.kit import address
from ui.kit.board import board
from ui.kit.compute import compute
from ui.kit.panels import main_panel, panel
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
    _figure(answer, "g", (2, 4, 6), "Figure 2.3", "Table 2.1")
    st.caption(
        "Distance is (printed − ours) in standard errors of that difference. Both read one neuron "
        "in each of 10,000 networks, so one distance in twenty should pass ±2 by chance. Rows and "
        "columns share their draws, so distances move together: try another seed. All panels have "
        "N = 100, J̄ = 0, σ<sub>J</sub> = 1, σ<sub>θ</sub> = 0.1 and, unless stated, g = 4, θ̄ = 0 "
        "and t<sub>m</sub> = 20.",
        unsafe_allow_html=True,
    )
    st.header("Figure 2.4 and Table 2.2: the threshold tilts them", anchor=False)
    _figure(answer, "theta_bar", (0, 0.1, 0.2), "Figure 2.4", "Table 2.2")
    st.header("Figure 2.2: the law settles in two steps", anchor=False)
    _figure(answer, "t_m", (1, 2, 100), "Figure 2.2")
    if answer.done and not address.presenting():
        rows = partial(plots.table_samples, answer.items)
        layout.download_csv("Download the tables' samples as CSV", "samples.csv", rows)


def _figure(
    answer: Answer[Recomputed], parameter: str, values: Sequence[float], name: str, table: str = ""
) -> None:
    places = [{"g": 4, "theta_bar": 0, "t_m": 20} | {parameter: value} for value in values]
    found = [each for place in places for each in answer.items if each.place == place]
    views: list[View] = []
    if len(found) == len(places):
        # Heights grow with the type, but the screen that the table must fit on does not.
        views += plots.figure(found, parameter, height=150 if address.presenting() else 280)
        views += [plots.table(found, parameter, table)] if table else []
    board(parameter, *views, status="" if views else "Simulating…", whole=f"{name}, recomputed")
    for place, column in zip(places, st.columns(3, gap="medium"), strict=True):
        with column:
            query = place | {"pooled": "false", "seed": SETTINGS["seed"]}
            label = f"Open {plots.name(parameter, place[parameter])} in the lab"
            navigation.link("ensemble", label, query)


@panel
def take_away() -> None:
    layout.reproduce(
        f"for g, theta_bar in {list(PRINTED)}:\n"
        "    net = core.RandomNetwork(g=g, theta_bar=theta_bar)\n"
        f"    sample = core.simulate(net, seed={SETTINGS['seed']})\n"
        "    print(core.compare_with_printed(sample))"
    )
