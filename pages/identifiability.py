"""Why the consistency theorem needs its hypotheses."""

from ui.labs.identifiability import panels
from ui.labs.identifiability.settings import SETTINGS
from ui.site import layout

layout.header("Identifiability", "What happens when a network has one unit too many?", SETTINGS)
panels.lab()
panels.take_away()
