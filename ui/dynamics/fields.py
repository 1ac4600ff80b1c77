"""The settings of the dynamics page: the ensemble page's network, and how long to watch it."""

import math
from dataclasses import asdict, replace

from core import RandomNetwork
from core.limits import SEED
from core.recurrent.dynamics import limits
from ui.kit.fields import Number, Slider
from ui.kit.settings import Settings
from ui.labs.ensemble.settings import NETWORK_FIELDS
from ui.labs.ensemble.settings import SETTINGS as ENSEMBLE

_TEXTBOOK_SEED = 1  # a network that spends a wide range of gains in each regime

DYNAMICS = Settings(
    "dynamics",
    **NETWORK_FIELDS,
    seed=Number("Seed", _TEXTBOOK_SEED, SEED, help="Each seed is another network."),
    steps=Slider(
        "Steps in the run",
        10_000,
        limits.PAGE_STEPS,
        stops=(1000, 2000, 5000, 10_000, 20_000, 50_000),
        help="A longer run settles more undecided cases.",
    ),
    t_m=Number("Measurement time t_m", ENSEMBLE.fields["t_m"].default, limits.PAGE_T_M),
)

# Each lies well inside its regime: the tests move the gain and lengthen the run.
PRESETS = {
    label: asdict(RandomNetwork(g=g)) | {"seed": _TEXTBOOK_SEED}
    for label, g in (("Fixed point", 3.0), ("Cycle", 5.0), ("Torus", 7.5), ("Chaos", 10.0))
}


def without_gain(net: RandomNetwork) -> RandomNetwork:
    """For work that covers all gains: it is then done once, wherever the slider is."""
    return replace(net, g=0)


def reach(value: float, usual: float, most: float) -> float:
    """The usual end of an axis, doubled until it includes `value`."""
    return min(usual * 2.0 ** math.ceil(math.log2(max(abs(value) / usual, 1))), most)
