"""Backpropagation: every number of one step."""

from ui.labs.backprop import panels
from ui.labs.backprop.settings import SETTINGS
from ui.site import layout

layout.header(
    "One step",
    "Press → to follow the signal forward and the error back. Touch a number to change it.",
    SETTINGS,
)
panels.lab()
panels.take_away()
