"""A teacher's own lesson: order its steps, word them, and hand it out."""

from ui.labs.lesson_editor import panels
from ui.site import layout

layout.header(
    "Write a lesson",
    "Set up a view in any lab, press Share, then “Add this view as a step”. Word the steps here.",
)
panels.editor()
