"""The settings of the ensemble page. The dynamics page shares those of the network."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from core import RandomNetwork
from core.limits import SEED, InputError, Range
from core.plots.ensemble import MOST_PINS
from core.recurrent import limits
from core.recurrent.experiment import Experiment
from core.recurrent.published import PRINTED_NETWORKS
from ui.kit.fields import Field, Number, Slider, Tabs, Text, Toggle
from ui.kit.settings import Settings, Values

_DEFAULT, _ALLOWED = RandomNetwork(), limits.NETWORK
_SIZES = (2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000, 5000, 10_000)

NETWORK_FIELDS: dict[str, Field] = {
    "g": Slider("Gain g", _DEFAULT.g, _ALLOWED["g"], 0.05, (0, 12)),
    "theta_bar": Slider(
        "Mean threshold θ̄", _DEFAULT.theta_bar, _ALLOWED["theta_bar"], 0.01, (-1, 1)
    ),
    "sigma_j": Slider("Weight spread σ_J", _DEFAULT.sigma_j, _ALLOWED["sigma_j"], 0.01, (0, 2)),
    "sigma_theta": Slider(
        "Threshold spread σ_θ", _DEFAULT.sigma_theta, _ALLOWED["sigma_theta"], 0.01, (0, 1)
    ),
    "j_bar": Slider("Mean weight J̄", _DEFAULT.j_bar, _ALLOWED["j_bar"], 0.05, (-4, 4)),
    "n_neurons": Slider("Neurons N", _DEFAULT.n_neurons, limits.PAGE_N_NEURONS, stops=_SIZES),
}

_SYMBOLS = {name: kind.label.split()[-1] for name, kind in NETWORK_FIELDS.items()}

POOLED_NETWORKS = 300  # as precise as the published tables, or better

EXPERIMENT = Settings(
    "experiment",
    **NETWORK_FIELDS,
    t_m=Slider("Measurement time t_m", 20, limits.PAGE_T_M, track=(0, 100)),
    pooled=Toggle(
        "Pool all neurons (off: published protocol)",
        True,
        sets={True: {"networks": POOLED_NETWORKS}, False: {"networks": PRINTED_NETWORKS}},
        help="Off is the published protocol: one neuron is read in each network.",
    ),
    networks=Number("Number of networks", POOLED_NETWORKS, limits.PAGE_NETWORKS),
    seed=Number("Seed", 0, SEED),
)


def _read_pins(text: str) -> tuple[Values, ...]:
    """Each pin is a query of its own, and semicolons separate them."""
    pins = []
    for query in filter(None, text.split(";")):
        values, notices = EXPERIMENT.read_link(dict(parse_qsl(query)))
        if notices or "=" not in query:
            raise InputError("it must hold settings of this page, as in pin=g%3D6")
        if values not in pins:
            pins.append(values)
    if len(pins) > MOST_PINS:
        raise InputError(f"there can be at most {MOST_PINS} pins")
    return tuple(pins)


def _write_pins(pins: tuple[Values, ...]) -> str:
    """With the gain always, since the defaults alone would be an empty text."""
    queries = (EXPERIMENT.as_query({"g": pin["g"]}) | EXPERIMENT.write_link(pin) for pin in pins)
    return ";".join(map(urlencode, queries))


_VIEWS = {"laws": "The two laws", "experiment": "The experiment", "band": "From u to x"}

SETTINGS = Settings(
    "ensemble",
    view=Tabs("View", "laws", _VIEWS),
    **EXPERIMENT.fields,
    pin=Text("Pins", (), _read_pins, _write_pins),
    band_at=Slider("Band at u", 0.25, Range(-1000, 1000), 0.05, (-2, 2)),
    band_width=Slider("Band width", 0.4, Range(0, 2000), 0.05, (0.05, 2)),
    frame=Number("Frame of the experiment", 0, Range(0, 1000, whole=True)),
)


def network_of(values: Mapping[str, Any]) -> RandomNetwork:
    return RandomNetwork(**{name: values[name] for name in NETWORK_FIELDS})


def experiment_of(values: Mapping[str, Any]) -> Experiment:
    run = (values[name] for name in ("t_m", "networks", "pooled", "seed"))
    return Experiment(network_of(values), *run)


def pin_name(pin: Values, values: Values) -> str:
    """What sets a pin apart from the current settings, such as "g = 4, N = 20"."""
    before, now = EXPERIMENT.as_query(pin), EXPERIMENT.as_query(values)
    differing = [f"{_SYMBOLS.get(n, n)} = {text}" for n, text in before.items() if text != now[n]]
    return ", ".join(differing) or "same settings"


def shared_query(values: Mapping[str, Any]) -> dict[str, str]:
    """The settings that a link carries between the ensemble and dynamics pages."""
    return SETTINGS.as_query({name: values[name] for name in (*NETWORK_FIELDS, "t_m")})
