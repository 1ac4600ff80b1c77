"""How many hidden units does your own table support?"""

from ui.labs.your_data import panels
from ui.labs.your_data.settings import SETTINGS
from ui.site import layout

layout.header(
    "Your data",
    "Bring a table, choose what to predict, and see how many hidden units it supports.",
    SETTINGS,
)
panels.lab()
panels.closer_look()
panels.what_was_read()
panels.take_away()
