"""What the three labs show, and the ways in."""

import streamlit as st

from ui.labs.home import panels
from ui.site import layout, navigation
from ui.site.lessons import library

LABS = [
    (
        "Random networks",
        panels.activations,
        "Wire neurons together at random and turn up the gain: their activity goes from analogue "
        "to binary, and from rest to chaos.",
        {
            "ensemble": "**Drag the gain**",
            "published": "Check the published tables",
            "dynamics": "Follow one network into chaos",
        },
    ),
    (
        "Backpropagation",
        panels.boundary,
        "Follow every number of one learning step, from the input to the new weights. Then watch "
        "thousands of steps bend a boundary.",
        {
            "backprop": "**Walk through one step**",
            "exercise": "Work a step by hand",
            "training": "Watch a network learn",
        },
    ),
    (
        "Model selection",
        panels.chosen_fit,
        "How many hidden units made this data? As the sample grows, BIC finds the true number, "
        "and AIC keeps overshooting.",
        {
            "bic": "**Watch BIC find the size**",
            "identifiability": "See why it needs a theorem",
            "your-data": "Ask it of your own table",
        },
    ),
]

layout.header(
    "Neurarium", "Three results on neural networks, computed while you move the controls."
)

for (title, picture, summary, links), lesson, column in zip(
    LABS, library.built_in(), st.container(key="labs").columns(3, border=True), strict=True
):
    with column:
        st.header(title, anchor=False)
        picture()
        st.markdown(summary)
        with st.container(gap="xxsmall"):
            for path, label in links.items():
                navigation.link(path, label)
            navigation.link("lessons", "Take the guided lesson", {"lesson": lesson})
