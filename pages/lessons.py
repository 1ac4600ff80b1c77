"""Guided lessons: predict, look, then read why."""

from ui.labs.lessons import panels
from ui.labs.lessons.settings import SETTINGS
from ui.site import layout

layout.header("Lessons", "Make a prediction, check it in the lab, then read why.", SETTINGS)
panels.lesson()
