"""Backpropagation: every number of one step."""

import random
from contextlib import suppress
from dataclasses import replace

import joblib
import streamlit as st

import core
from core.plots.views import Markup
from ui.backprop import widgets
from ui.backprop.stepper import figures, visit
from ui.backprop.stepper.settings import SETTINGS as settings
from ui.backprop.stepper.settings import random_layers
from ui.backprop.stepper.walk import STRIDES, Outline, Walk, steps_table
from ui.kit import address
from ui.kit.board import board
from ui.kit.panels import main_panel, notice, panel, refusals
from ui.kit.player import player
from ui.kit.widget import Event
from ui.site import layout, network_files

layout.header(
    "One step",
    "Press → or “cell ›” to follow the signal forward and the error back; pick an edge to blame.",
    settings,
)


def select_weight(event: Event) -> None:
    settings.update(weight=settings.fields["weight"].parse(event["pick"]))


def draw_weights() -> None:
    settings.update(weights=random_layers(settings["shape"], random.getrandbits(32)))


def show_walk() -> None:
    run = visit.follow()
    walk, outline = run.walk, run.outline
    player(
        "backprop",
        "Move",
        run.frames.__getitem__,
        ready=len(run.frames),
        total=run.total,
        run=visit.run_name(),
        look=joblib.hash(walk),
        fps=1,
        strides=STRIDES,
        lead=30,  # most of a walk is never looked at, and each change of a setting redraws it all
        on_stop=visit.extend,
    )
    number = visit.step_number(walk, outline)
    with st.container(key="run-notices"):
        for text in filter(None, (walk.notice, outline.stopped)):
            notice(text)
        if number + 1 == walk.most_steps:
            notice("This is the last step shown for this network: “Training” goes on.", "info")
    step = outline.steps[number]
    place = figures.nearest_place(walk.mlp, settings["weight"])
    blame = core.Blame(step, *place)
    dragged = replace(step.mlp, steepness=settings["steepness"])
    live = core.Blame(walk.step(dragged, number, settings["rate"]), *place)
    board(
        "backprop",
        Markup("network", "", "", is_figure=True, span=8),
        figures.error_along(live, blame),
        Markup("formula", "", "", span=8),
        figures.error_curve(outline),
        figures.blame_chain(blame, number, walk.digits),
        status=run.status,
        on_pick=select_weight,
    )
    widgets.hover_text()


def show_sigmoid() -> None:
    st.header("From the sigmoid to the Heaviside step", anchor=False)
    controls, picture = st.container(key="sigmoid").columns([1, 3.6], gap="medium")
    with controls:
        settings.controls("steepness")
        st.caption(
            "The step has no slope to descend, so it is smoothed. As k grows the sigmoid nears it "
            "again, and only sums close to 0 still pass a gradient. The sigmoid cells above use "
            "this k too."
        )
    with picture:
        board("sigmoid", *figures.sigmoid_charts(settings["steepness"]))


@main_panel
def lab() -> None:
    controls, picture = layout.controls_and_picture(picture_first=True)
    with controls:
        settings.controls(
            *("preset", "rate", "shape", "activation", "x", "target", "weights", "weight"),
            folded=("output_activation", "loss", "steepness", "train_thresholds", "digits"),
        )
        if address.chosen_controls() is None:
            st.button("Draw random weights", icon=":material/casino:", on_click=draw_weights)
    with picture, refusals():
        show_walk()
    # The network and the sigmoid share k: in a panel of its own, either would lag behind the other.
    if not address.presenting():
        show_sigmoid()


def show_step(walk: Walk, outline: Outline) -> None:
    number = visit.step_number(walk, outline)
    steps, place = outline.steps[: number + 1], figures.nearest_place(walk.mlp, settings["weight"])
    with st.container(key="at-last-stop"):
        board("weights", figures.weights_table(steps[-1], number, place, walk.digits))
        layout.reproduce(walk.code(number))
        with st.container(horizontal=True):
            label = "Download the steps so far as CSV"
            layout.download_csv(label, "steps.csv", lambda: steps_table(steps))
            network_files.save_button(steps[-1].updated)
    st.caption(f"The network is saved as it stands after step {number + 1}.")


@panel
def take_away() -> None:
    layout.try_these(
        "backprop",
        {
            "Mazur's example": {"preset": "mazur"},
            "Too large a rate": {"preset": "widrow_hoff", "rate": 0.7},
            "Gradients that vanish": {"preset": "vanishing"},
            "The same chain with tanh": {"preset": "vanishing", "activation": "tanh"},
        },
    )
    with suppress(core.InputError):  # the main panel gives the reason
        run = visit.follow()
        show_step(run.walk, run.outline)
    network_files.load_button("backprop-network", core.MLP, visit.load)


lab()
take_away()
