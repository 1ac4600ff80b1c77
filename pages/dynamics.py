"""Random recurrent networks: one network from a fixed point to chaos, beside the mean field."""

from dataclasses import replace

import streamlit as st

from core.plots.views import View
from ui import jobs
from ui.dynamics import network_figures, phase_figures, studies, study_figures
from ui.dynamics.fields import DYNAMICS as settings
from ui.dynamics.fields import PRESETS, without_gain
from ui.dynamics.framing import frame
from ui.dynamics.watch import Watch, loss_or_status, portrait_or_status
from ui.kit import address
from ui.kit.board import board
from ui.kit.panels import main_panel, panel, refusals
from ui.kit.widget import Event
from ui.labs.ensemble.settings import shared_query
from ui.site import layout, navigation

layout.header(
    "Dynamics",
    "Raise the gain: eigenvalues leave the unit circle, and one network goes from rest to chaos.",
    settings,
)


@main_panel
def lab() -> None:
    controls, picture = layout.controls_and_picture()
    with controls:
        settings.controls(
            *("g", "theta_bar", "sigma_j", "seed"),
            folded=("sigma_theta", "j_bar", "n_neurons", "steps", "t_m"),
        )
        if address.chosen_controls() is None:
            with st.container(horizontal=True, gap="xsmall", key="dynamics-presets"):
                for label, values in PRESETS.items():
                    st.button(label, on_click=settings.update, kwargs=values, width="stretch")
        if not address.presenting():
            navigation.link(
                "ensemble", "The ensemble at these settings", shared_query(settings.at_rest)
            )
    with picture, refusals():
        watch = Watch.of(settings.values)
        now = portrait_or_status(watch, dragging=settings.dragging)
        loss = loss_or_status(watch, Watch.of(settings.at_rest))
        if not (settings.dragging or address.presenting()):
            studies.follow_diagram(watch.net)  # a head start: it is ready when its panel asks
        if isinstance(now, str):
            board("network", status=now)
            return
        framing = frame(now, st.session_state.get("framing"), dragging=settings.dragging)
        st.session_state["framing"] = framing
        board(
            "network",
            network_figures.summary(now, loss, watch.steps),
            network_figures.spectrum(now, framing.eigenvalues),
            network_figures.return_map(now, framing.means),
            network_figures.activity(now),
            network_figures.traces(now, framing.neurons),
        )


def go_there(event: Event) -> None:
    settings.update(**phase_figures.picked(event, settings.values))


@panel
def phases() -> None:
    st.header("Where large networks turn chaotic", anchor=False)
    net = Watch.of(settings.at_rest).net
    plane, top = studies.follow_diagram(net), studies.top_gain(net)
    infinite = replace(without_gain(net), n_neurons=2)  # the theory ignores N: share the job
    along = jobs.follow("section", studies.section_job, infinite, top)
    section = along.items[0] if along.items else None
    views: list[View] = []
    if plane.items:
        views.append(phase_figures.diagram(plane.items[0], net))
        views.append(phase_figures.branches(section, net, top))
        views.append(phase_figures.reading(net, section))
    board("phases", *views, status=plane.status("Solving the mean field"), on_pick=go_there)


@panel
def sensitivity() -> None:
    st.header("Sensitivity to the start", anchor=False)
    watch = Watch.of(settings.at_rest)
    watch.check_neurons()
    net, seed = watch.net, watch.seed
    pairs = jobs.follow("distance", studies.distance_job, net, seed)
    sweep = (without_gain(net), studies.top_gain(net), seed)
    swept = jobs.follow("gains", studies.sweep_job, *sweep, long=not watch.is_small)
    views: list[View] = []
    if pairs.items and swept.items:
        views.append(study_figures.distances(*pairs.items[0]))
        views.append(study_figures.exponents(swept.items, net.g))
        views.append(study_figures.bifurcations(swept.items[0], net.g))
    status = swept.status("Sweeping networks", studies.SWEPT_NETWORKS) or pairs.status("Simulating")
    board("sensitivity", *views, status=status)


@panel
def ensemble() -> None:
    st.header("The ensemble against its members", anchor=False)
    watch, t_m = Watch.of(settings.at_rest), settings.at_rest["t_m"]
    members = jobs.follow("settling", studies.settling_job, watch.net, watch.seed)
    any_size = replace(watch.net, n_neurons=2)
    sizes = jobs.follow("sizes", studies.gap_job, any_size, t_m, watch.seed, long=True)
    views: list[View] = []
    if members.items:
        views.append(study_figures.settling_moments(members.items[0]))
        views.append(study_figures.movement(members.items[0]))
        views.append(study_figures.gaps(sizes.items, t_m))
    status = members.status("Simulating") or sizes.status("Growing N", len(studies.SIZES))
    board("members", *views, status=status)
    with st.expander("The gap in numbers"):
        board("gap-table", study_figures.gap_table(sizes.items))


@panel
def explanations() -> None:
    watch = Watch.of(settings.at_rest)
    layout.try_these(
        "dynamics",
        {
            "At the bifurcation: undecided": {"g": 3.770},
            "A locked cycle": {"g": 4.5, "seed": 28},
            "A first-order transition": {"g": 10, "theta_bar": 0.38},
            "No critical gain": {"theta_bar": 0.6},
            "A bistable mean": {"theta_bar": 1, "sigma_j": 0.5, "j_bar": 2},
            "An alternating mean": {"theta_bar": -1, "j_bar": -3},
        },
    )
    layout.reproduce(studies.code(watch, settings.at_rest["t_m"]))
    if watch.fits:
        part = watch.first_steps()
        what = "the trajectory" if part == watch else f"the trajectory to t = {part.steps:,}"
        layout.download_csv(f"Download {what} as CSV", "trajectory.csv", part.trajectory)


lab()
phases()
sensitivity()
ensemble()
explanations()
