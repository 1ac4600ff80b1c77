"""Backpropagation: every number of one step."""

from contextlib import suppress

import streamlit as st

import core
from ui.kit import address
from ui.kit.panels import main_panel, panel, refusals
from ui.labs.backprop import panels
from ui.labs.backprop.settings import SETTINGS as settings
from ui.site import layout, network_files

layout.header(
    "One step",
    "Press → or “cell ›” to follow the signal forward and the error back; pick an edge to blame.",
    settings,
)


@main_panel
def lab() -> None:
    controls, picture = layout.controls_and_picture()
    with controls:
        settings.controls(
            *("preset", "rate", "shape", "activation", "x", "target", "weights", "weight"),
            folded=("output_activation", "loss", "steepness", "train_thresholds", "digits"),
        )
        if address.chosen_controls() is None:
            st.button("Draw random weights", icon=":material/casino:", on_click=panels.draw_weights)
    with picture, refusals():
        panels.show_walk()
    # The network and the sigmoid share k: in a panel of its own, either would lag behind the other.
    if not address.presenting():
        panels.show_sigmoid()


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
        panels.show_step()
    network_files.load_button("backprop-network", core.MLP, panels.load)


lab()
take_away()
