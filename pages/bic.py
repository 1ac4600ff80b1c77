"""Watch a penalised likelihood find the true number of hidden units as the sample grows."""

from ui.labs.bic import panels
from ui.labs.bic.settings import SETTINGS
from ui.site import layout

layout.header(
    "Model selection",
    "As points arrive, the chosen number of units k̂ settles on the true one, k⁰.",
    SETTINGS,
)
panels.lab()
panels.take_away()
