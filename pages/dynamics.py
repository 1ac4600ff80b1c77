"""Random recurrent networks: one network from a fixed point to chaos, beside the mean field."""

from ui.labs.dynamics import panels
from ui.labs.dynamics.settings import SETTINGS
from ui.site import layout

layout.header(
    "Dynamics",
    "Raise the gain: eigenvalues leave the unit circle, and one network goes from rest to chaos.",
    SETTINGS,
)
panels.lab()
panels.infinite_networks()
panels.nearby_starts()
panels.ensemble()
panels.take_away()
