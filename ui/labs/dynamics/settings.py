"""The settings of the dynamics page: the ensemble page's network, and how long to watch it."""

from dataclasses import asdict, replace
from typing import cast

from core import RandomNetwork
from core.limits import SEED
from core.recurrent.dynamics import limits
from core.recurrent.limits import PAGE_T_M
from ui.kit.fields import Number, Slider
from ui.kit.settings import Settings
from ui.labs.ensemble.settings import NETWORK_FIELDS

_TEXTBOOK_SEED = 1  # a network that spends a wide range of gains in each regime
_NEURONS = cast(Slider, NETWORK_FIELDS["n_neurons"])
_FOLLOWED_SIZES = tuple(size for size in _NEURONS.stops if size <= limits.PAGE_N_NEURONS)

SETTINGS = Settings(
    "dynamics",
    **NETWORK_FIELDS | {"n_neurons": replace(_NEURONS, stops=_FOLLOWED_SIZES)},
    seed=Number("Seed", _TEXTBOOK_SEED, SEED, help="Each seed is another network."),
    steps=Slider(
        "Steps in the run",
        10_000,
        limits.PAGE_STEPS,
        stops=(1000, 2000, 5000, 10_000, 20_000, 50_000),
        help="A longer run settles more undecided cases.",
    ),
    t_m=Slider("Measurement time t_m", 20, PAGE_T_M, track=(0, 100)),
).opening_on(g=7.5)

# Each lies well inside its regime: the tests move the gain and lengthen the run.
PRESETS = {
    label: asdict(RandomNetwork(g=g)) | {"seed": _TEXTBOOK_SEED}
    for label, g in (("Fixed point", 3.0), ("Cycle", 5.0), ("Torus", 7.5), ("Chaos", 10.0))
}

EXAMPLES: dict[str, dict[str, object]] = {
    "At the bifurcation: undecided": {"g": 3.770},
    "A locked cycle": {"g": 4.5, "seed": 28},
    "A cycle beside a stable fixed point": {"g": 7, "seed": 35},
    "A first-order transition": {"g": 10, "theta_bar": 0.38},
    "No critical gain": {"theta_bar": 0.6},
    "A bistable mean": {"theta_bar": 1, "sigma_j": 0.5, "j_bar": 2},
    "An alternating mean": {"theta_bar": -1, "j_bar": -3},
}
