"""Backpropagation: every number of one step."""

import random
from typing import cast

import joblib
import streamlit as st

import core
from ui import jobs, layout, network_files, site
from ui.backprop import fields, widgets
from ui.backprop.stepper import figures
from ui.backprop.stepper.frames import frames_job
from ui.backprop.stepper.settings import SETTINGS as settings
from ui.backprop.stepper.settings import random_layers, values_for
from ui.backprop.stepper.walk import STRIDES, Outline, Walk, moves_of, steps_table
from ui.board import board
from ui.panels import main_panel, notice, panel, refusals
from ui.player import Frame, player, position_of
from ui.views import Markup
from ui.widget import Event

layout.header(
    "One step",
    "Press → to follow the signal forward and the error back; click an edge for its blame.",
    settings,
)


def select_weight(event: Event) -> None:
    settings.update(weight=settings.fields["weight"].parse(event["pick"]))


def draw_weights(*_: object) -> None:
    settings.update(weights=random_layers(settings["shape"], random.getrandbits(32)))


def load(mlp: core.MLP) -> None:
    fields.check_size(mlp)
    fits_loss = mlp.output_activation in ("logistic", "softmax")
    settings.update(**values_for(mlp), loss=settings["loss"] if fits_loss else "squared")


def extend(_: int) -> None:
    """Prepare more steps once the visitor is in the last one."""
    walk = Walk.of(settings.at_rest)
    if step_number(walk) + 1 >= walk.length(st.session_state["backprop-doublings"]):
        st.session_state["backprop-doublings"] = min(st.session_state["backprop-doublings"] + 1, 10)


def step_number(walk: Walk) -> int:
    return position_of("backprop") // len(moves_of(walk.mlp.shape))


@main_panel
def lab() -> None:
    controls, picture = layout.controls_and_picture()
    with controls:
        settings.controls(
            *("preset", "rate", "shape", "activation", "x", "target", "weights", "weight"),
            folded=("output_activation", "loss", "steepness", "train_thresholds", "digits"),
        )
        if site.chosen_controls() is None:
            st.button("Draw random weights", icon=":material/casino:", on_click=draw_weights)
    with picture, refusals():
        walk = Walk.of(settings.at_rest)
        # Other edits keep the place in the walk, so that their effect on one move can be seen.
        run = f"{settings['preset']} {walk.mlp.shape}"
        if st.session_state.get("backprop-run") != run:
            st.session_state.update({"backprop-run": run, "backprop-doublings": 0})
        length = walk.length(st.session_state["backprop-doublings"])
        progress = jobs.follow("backprop", frames_job, walk, length, wait=0.1)
        outline = next(iter(progress.items), None)
        frames = cast(list[Frame], progress.items[1:])
        moves = len(moves_of(walk.mlp.shape))
        player(
            "backprop",
            "Move",
            frames.__getitem__,
            ready=len(frames),
            total=len(frames) if progress.done else length * moves,
            run=run,
            look=joblib.hash(walk),
            fps=1,
            strides=STRIDES,
            on_stop=extend,
        )
        if not isinstance(outline, Outline):
            board("backprop", status=progress.status("Computing"))
            return
        number = min(step_number(walk), len(outline.steps) - 1)
        step = outline.steps[number]
        place = figures.nearest_place(walk.mlp, settings["weight"])
        blame = core.Blame(step, *place)
        live = core.Blame(walk.step(step.mlp, number, settings["rate"]), *place)
        board(
            "backprop",
            Markup("network", "", "", is_figure=True, span=8),
            figures.error_along(live, blame),
            Markup("formula", "", "", span=8),
            figures.error_curve(outline),
            figures.blame_chain(blame, number, walk.digits),
            on_pick=select_weight,
        )
        for text in filter(None, (walk.notice, outline.stopped)):
            notice(text)
        widgets.hover_text()


@panel
def sigmoid() -> None:
    st.subheader("From the sigmoid to the Heaviside step", anchor=False)
    controls, picture = st.columns([1, 3.6], gap="medium")
    with controls:
        settings.controls("steepness")
        st.caption(
            "The step has no slope to descend, so it is smoothed. As k grows the sigmoid nears it "
            "again, and only sums close to 0 still pass a gradient. This k is the network's."
        )
    with picture:
        board("sigmoid", *figures.sigmoid_charts(settings["steepness"]))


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
    with refusals(), st.container(key="at-last-stop"):
        walk = Walk.of(settings.at_rest)
        outline = walk.outline(step_number(walk) + 1)
        number, step = len(outline.steps) - 1, outline.steps[-1]
        place = figures.nearest_place(walk.mlp, settings["weight"])
        board("weights", figures.weights_table(step, number, place, walk.digits))
        layout.reproduce(walk.code(number))
        with st.container(horizontal=True):
            layout.download_csv(
                "Download the steps so far as CSV", "steps.csv", lambda: steps_table(outline)
            )
            network_files.save_button(step.updated)
        st.caption(f"The network is saved as it stands after step {number + 1}.")
    network_files.load_button("backprop-network", core.MLP, load)


lab()
sigmoid()
take_away()
