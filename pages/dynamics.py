"""Random recurrent networks: one network from a fixed point to chaos, beside the mean field."""

from ui.labs.dynamics import panels
from ui.labs.dynamics.settings import SETTINGS
from ui.site import layout

layout.header(
    "Dynamics",
    "Lower the gain and this network comes to rest; raise it and it turns chaotic.",
    SETTINGS,
)
panels.lab()
panels.infinite_networks()
panels.nearby_starts()
panels.closer_look()
panels.ensemble()
panels.take_away()
