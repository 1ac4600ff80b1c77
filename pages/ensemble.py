"""Random recurrent networks: the law of one neuron, live."""

from ui.kit import address
from ui.labs.ensemble import panels
from ui.labs.ensemble.settings import SETTINGS
from ui.site import layout

TRY_THESE: dict[str, dict[str, float]] = {
    "Nearly binary": {"g": 12},
    "Nearly linear": {"g": 0.5},
    "Five neurons: the mean field fails": {"theta_bar": 0.2, "n_neurons": 5, "networks": 10_000},
    "Two states, which the mean field misses": {"theta_bar": 1, "sigma_j": 0.5, "j_bar": 2},
}

layout.header(
    "Random networks",
    "Raise the gain: the potentials stay Gaussian, while the activations split towards 0 and 1.",
    SETTINGS,
)
panels.lab()
if not address.presenting():
    layout.try_these("ensemble", TRY_THESE)
panels.take_away()
panels.sweeps()
