"""Backpropagation by hand: a network for each student, checked number by number."""

from ui.labs.exercise import panels
from ui.labs.exercise.settings import SETTINGS
from ui.site import layout

layout.header(
    "By hand",
    "Work one step on a calculator. Type each number in its box; Enter goes to the next.",
    SETTINGS,
)
panels.lab()
panels.for_the_class()
