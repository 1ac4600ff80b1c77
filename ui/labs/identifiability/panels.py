"""The page's four topics. Each has its controls, its picture, and results to take away."""

from contextlib import suppress

import streamlit as st

from core.limits import InputError
from ui.kit.panels import main_panel, panel
from ui.labs.identifiability import ratios, theorem, valleys
from ui.labs.identifiability.settings import SETTINGS
from ui.site import layout

_TOPICS = {"valley": valleys, "melting": valleys, "ratio": ratios, "hypotheses": theorem}


@main_panel
def lab() -> None:
    SETTINGS.controls("topic")
    topic = _TOPICS[SETTINGS["topic"]]
    controls, picture = layout.controls_and_picture()
    with controls:
        topic.controls()
    with picture:
        topic.picture()


@panel
def take_away() -> None:
    links: dict[str, dict[str, object]] = {
        "A silent unit goes anywhere": {"valley": "silent"},
        "A unit that has melted": {"topic": "melting", "w2": 0},
        "Far from χ²": {"topic": "ratio", "bound": 100, "n": 3200},
        "Heavy tails": {"topic": "hypotheses", "input_df": 4},
    }
    layout.try_these("identifiability", links)
    with st.container(), suppress(InputError):  # the main panel gives the reason
        _TOPICS[SETTINGS["topic"]].take_away()
