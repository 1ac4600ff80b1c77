"""The paper's one-unit example, fitted with two: flat valleys, and a unit melting into β."""

import core
from core.plots.selection import valleys as figures
from core.selection.identifiability import ONE_UNIT, TRUE_W
from ui.kit import address
from ui.kit.board import board
from ui.kit.compute import compute
from ui.kit.widget import Event
from ui.labs.bic import parts, python
from ui.labs.bic.settings import experiment_of
from ui.labs.bic.tasks import Experiment
from ui.labs.identifiability.settings import SETTINGS
from ui.labs.identifiability.tasks import Surface
from ui.site import layout

_SECOND_UNIT = ("a2", "w2", "b2")
_HELD = {"twins": {"w2": TRUE_W, "b2": 0.0}, "silent": {"a2": 0.0}, "free": {}}


def controls() -> None:
    if _is_melting():
        SETTINGS.controls("w2", "a2", folded=("eta", "n", "sigma", "seed"))
    else:
        free = (name for name in _SECOND_UNIT if name not in _held())
        SETTINGS.controls("valley", *free, folded=("n", "sigma", "seed"))


def picture() -> None:
    SETTINGS.follow_drags(_draw)


def take_away() -> None:
    experiment, (_, call) = _experiment(), _network()
    layout.reproduce(
        f"{python.sample_code(experiment, SETTINGS['n'])}network = core.{call}\n"
        f"gain = core.likelihood_gain(network, x, y, sigma={experiment.sigma})\n"
        "print(network, gain, sep='\\n')"
    )
    parts.download_sample(experiment, SETTINGS["n"])


def _draw() -> None:
    network, _ = _network()
    held = network.w[1, 0] if _is_melting() else network.b[1]
    if (
        surface := compute(Surface(_experiment(), SETTINGS["n"], _is_melting(), held)).last
    ) is None:
        return board("example", status="Drawing…")
    x, y, gains = surface
    gain = core.likelihood_gain(network, x, y, SETTINGS["sigma"])
    board(
        "example",
        figures.function_chart(network, x, y),
        (figures.melting_map if _is_melting() else figures.valley_map)(network, gains),
        figures.parameter_table(network, gain, _note()),
        on_pick=_leave_valley,
    )


def _note() -> str:
    if not _is_melting():
        return (
            "Whole lines of parameters give the same function, so no sample can choose between "
            "them. Click the map to leave them."
        )
    if SETTINGS["w2"] < SETTINGS["eta"]:
        return (
            f"|w₂| is below η = {SETTINGS['eta']:g}, so the theorem leaves this network out. Near "
            "w₂ = 0 the second unit is all but a constant, and can trade any height with β."
        )
    return (
        "Lower w₂: the second unit flattens into a constant, and the peak stretches into a "
        f"valley. The theorem stops this at |w₂| = η = {SETTINGS['eta']:g}."
    )


def _is_melting() -> bool:
    return bool(SETTINGS["topic"] == "melting")


def _held() -> dict[str, float]:
    """What the valley holds still. A link that hides the valley frees the controls it names."""
    freed = () if address.offers("valley") else address.chosen_controls() or ()
    return {name: at for name, at in _HELD[SETTINGS["valley"]].items() if name not in freed}


def _network() -> tuple[core.Regressor, str]:
    """The network of two units, and the call that makes it in Python."""
    values = SETTINGS.values if _is_melting() else SETTINGS.values | _held()
    a, w, b = (values[name] for name in _SECOND_UNIT)
    if _is_melting():
        return core.melting_network(a, w), f"melting_network(a={a}, w={w})"
    return core.split_network(a, b, w), f"split_network(a={a}, b={b}, w={w})"


def _leave_valley(event: Event) -> None:
    a = min(max(event["y"], figures.HEIGHTS[0]), figures.HEIGHTS[-1])
    w = min(max(event["x"], figures.WEIGHTS[0]), figures.WEIGHTS[-1])
    b = (SETTINGS.values | _held())["b2"]
    SETTINGS.update(valley="free", a2=round(float(a), 2), w2=round(float(w), 2), b2=b)


def _experiment() -> Experiment:
    return experiment_of(SETTINGS.values | {"input_df": "gaussian"}, ONE_UNIT)
