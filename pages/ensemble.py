"""Random recurrent networks: the law of one neuron, live."""

import streamlit as st

from ui import jobs
from ui.kit import address
from ui.kit.board import board
from ui.kit.panels import main_panel, panel, refusals
from ui.recurrent import figures
from ui.recurrent.experiment import Experiment, affordable_for_sweeps, sweep_job, sweep_places
from ui.recurrent.fields import ENSEMBLE as settings
from ui.recurrent.fields import shared_query
from ui.recurrent.live import summary_or_status
from ui.site import layout, navigation

MOST_ROWS_TO_DOWNLOAD = 100_000

layout.header(
    "Random networks",
    "Raise the gain: the potentials stay Gaussian, while the activations split towards 0 and 1.",
    settings,
)


def toggle_pin() -> None:
    pinned = st.session_state.get("pinned")
    st.session_state["pinned"] = None if pinned else st.session_state.get("ensemble-shown")


@main_panel
def lab() -> None:
    controls, picture = layout.controls_and_picture()
    pinned = st.session_state.get("pinned")
    with controls:
        settings.controls(
            *("g", "theta_bar", "sigma_j", "t_m"),
            folded=("sigma_theta", "j_bar", "n_neurons", "networks", "seed", "pooled"),
        )
        if address.offers(*settings.fields):
            label = "Unpin" if pinned else "Pin for comparison"
            st.button(label, key="pin", icon=":material/keep:", on_click=toggle_pin)
        if not address.presenting():
            navigation.link(
                "dynamics", "One network at these settings", shared_query(settings.at_rest)
            )
    with picture, refusals():
        experiment = Experiment.of(settings.values)
        u_edges = Experiment.of(settings.at_rest).u_edges()
        now = summary_or_status(experiment, u_edges, dragging=settings.dragging)
        if isinstance(now, str):
            board("ensemble", status=now)
            return
        st.session_state["ensemble-shown"] = now
        law = experiment.law
        board(
            "ensemble",
            figures.u_histogram(now, law, pinned),
            figures.transfer_function(now, pinned),
            figures.x_histogram(now, law, pinned),
            figures.moment_table(now, law, pinned),
            figures.kurtosis_scale(now, law, pinned),
        )


def explanations() -> None:
    layout.try_these(
        "ensemble",
        {
            "Nearly binary": {"g": 12},
            "Nearly linear": {"g": 0.5},
            "Five neurons: the mean field fails": {
                "theta_bar": 0.2,
                "n_neurons": 5,
                "networks": 10_000,
            },
            "Two states, which the mean field misses": {"theta_bar": 1, "sigma_j": 0.5, "j_bar": 2},
        },
    )


@panel
def take_away() -> None:
    experiment = Experiment.of(settings.at_rest)
    layout.reproduce(experiment.code())
    part = experiment.first_networks(MOST_ROWS_TO_DOWNLOAD)
    what = "the sample" if part == experiment else f"the first {part.networks:,} networks"
    layout.download_csv(f"Download {what} as CSV", "sample.csv", part.sample_table)


@panel
def sweeps() -> None:
    st.header("The moments against time, gain and threshold", anchor=False)
    experiment = Experiment.of(settings.at_rest)
    experiment.check_size()
    swept = affordable_for_sweeps(experiment)
    st.caption(
        f"Points: simulation of {swept.networks:,} networks, ± one standard error. "
        "Orange lines: mean field. Dotted line: the current setting."
    )
    places = sweep_places(swept)
    progress = jobs.follow("sweeps", sweep_job, swept)
    status = progress.status("Simulating", total=sum(map(len, places.values())))
    charts = figures.sweep_charts(progress.items, places, experiment) if progress.items else []
    board("sweeps", *charts, status=status)


lab()
if not address.presenting():
    explanations()
take_away()
sweeps()
