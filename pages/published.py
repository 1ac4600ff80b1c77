"""The published figures and tables, recomputed."""

from ui.labs.published import panels
from ui.labs.published.settings import SETTINGS
from ui.site import layout

layout.header(
    "Published results",
    "E. Daucé's figures and tables, recomputed: see how close we come to the printed numbers.",
    SETTINGS,
)
panels.recomputed()
panels.take_away()
