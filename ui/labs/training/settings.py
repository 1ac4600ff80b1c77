"""The settings of /training. Each data set comes with a network and a rate that learn it."""

from collections.abc import Mapping
from typing import Any

from core.backprop import limits
from core.limits import SEED, InputError, Range
from ui.kit.fields import Choice, Number, Several, Slider, Text, Toggle
from ui.kit.settings import Settings, Values
from ui.labs.backprop import fields
from ui.labs.training import loading
from ui.labs.training.tasks import OWN

_DATASETS = {  # label, hidden layers, rate
    "circle": ("Circle", (4, 2), 0.02),
    "xor": ("XOR", (4, 2), 0.03),
    "gaussians": ("Two Gaussians", (), 0.003),
    "moons": ("Moons", (6, 3), 0.03),
    "spiral": ("Spiral", (8, 8, 8), 0.03),
    "wave": ("Wave (1-D regression)", (6,), 0.03),
    "bumps": ("Bumps (2-D regression)", (8, 4), 0.03),
    "iris": ("Iris (three classes)", (4,), 0.01),
    OWN: ("Your own table", (8,), 0.01),
}
_FRESH: Values = {"activation": "tanh", "features": (), "drawn": (), "epoch": 0, "play": True}

AS_IN_THE_NOTES: Values = {
    "activation": "logistic",
    "steepness": 1.0,
    "loss": "squared",
    "batch_size": 1,
    "momentum": 0.0,
    "weight_decay": 0.0,
}


class _Hidden(Text):
    def implies(self, value: tuple[int, ...]) -> Mapping[str, Any]:
        return {"drawn": ()}


class _Epoch(Number):
    def implies(self, value: int) -> Mapping[str, Any]:
        return {"play": False}


def _read_hidden(text: str) -> tuple[int, ...]:
    return fields.check_hidden(fields.read_counts(text))


def _read_cell(text: str) -> tuple[int, ...]:
    if len(cell := fields.read_counts(text)) not in (0, 2):
        raise InputError("it needs a layer and a place in it, such as 1,2")
    return cell


def _write_counts(counts: tuple[int, ...]) -> str:
    return ",".join(map(str, counts))


def _private() -> str:
    return loading.what_is_private(SETTINGS.at_rest)


SETTINGS: Settings = Settings(
    "training",
    _private,
    dataset=Choice(
        "Data",
        "circle",
        {name: label for name, (label, _, _) in _DATASETS.items()},
        sets={
            name: {"hidden": hidden, "rate": rate} | _FRESH
            for name, (_, hidden, rate) in _DATASETS.items()
        },
        help="Choosing data also sets a network and a rate that suit it.",
    ),
    task=Choice(
        "Target",
        "auto",
        {"auto": "By its type", "regression": "A number", "classes": "Classes"},
    ),
    hidden=_Hidden(
        "Hidden layers",
        (4, 2),
        _read_hidden,
        _write_counts,
        help="The units in each: up to 6 layers of up to 16. Leave it empty for none.",
    ),
    # The layers for which the first weights were drawn, before cells were added or removed.
    drawn=Text("Layers as drawn", (), _read_hidden, _write_counts),
    activation=fields.activation("tanh"),
    rate=fields.rate(0.02),
    batch_size=Slider(
        "Batch size",
        10,
        limits.PAGE_BATCH_SIZE,
        stops=(1, 2, 5, 10, 20, 50, 100, 250, 1000, 5000),
        help="1 is online learning; as many as there are training points is full batch.",
    ),
    noise=Slider("Noise", 0.05, limits.NOISE, step=0.01, track=(0, 0.5)),
    features=Several(
        "Extra inputs", (), {"squares": "Squares", "product": "Product", "sines": "Sines"}
    ),
    n=Slider("Points n", 500, limits.PAGE_POINTS, stops=(20, 50, 100, 200, 500, 1000, 2000, 5000)),
    test_share=Slider("Share kept for the test", 0.5, limits.TEST_SHARE, step=0.05),
    loss=Choice("Error for classes", "cross_entropy", fields.LOSSES),
    momentum=Slider("Momentum μ", 0.0, limits.MOMENTUM, step=0.01, track=(0, 0.99)),
    weight_decay=Slider(
        "Weight decay λ", 0.0, limits.WEIGHT_DECAY, stops=(0, 1e-4, 0.001, 0.01, 0.1, 1, 10)
    ),
    steepness=fields.STEEPNESS,
    epochs=Number("Epochs", 1000, limits.PAGE_EPOCHS),
    every=Number(
        "Epochs per frame",
        5,
        Range(1, 1000, whole=True),
        help="The first ten epochs have a frame each. Long runs are sampled more sparsely.",
    ),
    seed=Number("Seed", 0, SEED, help="Draws the data, the split, the weights and the batches."),
    show_test=Toggle("Show the test points", False),
    sharp=Toggle("Show classes without shading", False),
    cell=Text("Enlarged cell", (), _read_cell, _write_counts),
    epoch=_Epoch("Epoch", 0, Range(0, limits.PAGE_EPOCHS.high, whole=True)),
    play=Toggle("Play", True),
)


def usual_rule(dataset: str) -> Values:
    """What "As in the notes" replaces."""
    defaults = {name: SETTINGS.fields[name].default for name in AS_IN_THE_NOTES}
    return defaults | {"rate": _DATASETS[dataset][2]}


def notes_rule(dataset: str) -> Values:
    """The notes give no rate. A linear output, whose slope is not small, needs a lower one."""
    return AS_IN_THE_NOTES | {"rate": 0.03 if dataset in ("wave", "bumps", OWN) else 0.5}


def with_cells(values: Values, layer: int, change: int) -> Values:
    """The changes that add cells to a hidden layer, or remove some, and keep the other weights."""
    hidden = list(values["hidden"])
    if not 1 <= layer <= len(hidden) or hidden[layer - 1] + change not in limits.PAGE_CELLS:
        return {}
    hidden[layer - 1] += change
    drawn = values["drawn"] or values["hidden"]
    return {"hidden": tuple(hidden), "drawn": () if drawn == tuple(hidden) else drawn}


def with_layers(values: Values, change: int) -> Values:
    """The changes that add a last hidden layer or remove it. Those before keep their weights."""
    hidden, drawn = values["hidden"], values["drawn"]
    count = int(min(max(len(hidden) + change, 0), limits.PAGE_HIDDEN_LAYERS.high))
    added = hidden[-1] if hidden else 4
    return {"hidden": (*hidden, added)[:count], "drawn": drawn and (*drawn, added)[:count]}
