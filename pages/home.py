"""The way in."""

from ui import layout

layout.header(
    "Neurarium", "Three results on neural networks, computed live while you move the controls."
)
