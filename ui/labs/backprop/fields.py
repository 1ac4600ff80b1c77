"""The settings that both pages have."""

import re

from core.backprop import MLP, limits
from core.limits import InputError
from ui.kit.fields import Choice, Slider

ACTIVATIONS = {"logistic": "Sigmoid", "tanh": "tanh", "relu": "ReLU", "linear": "Linear"}
LOSSES = {"squared": "Squared error", "cross_entropy": "Cross-entropy"}
STEEPNESS = Slider("Sigmoid steepness k", 1.0, limits.STEEPNESS, step=0.1, track=(0.1, 20))
_RATES = (0.001, 0.003, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10)


def activation(default: str) -> Choice:
    return Choice("Activation φ", default, ACTIVATIONS)


def rate(default: float) -> Slider:
    return Slider("Learning rate ε", default, limits.PAGE_RATE, stops=_RATES)


def read_counts(text: str) -> tuple[int, ...]:
    """Whole numbers such as "2-4-1" or "4, 2"."""
    if not re.fullmatch(r"\s*(\d{1,9}([\s,-]+\d{1,9})*[\s,]*)?", text):
        raise InputError("it must be whole numbers, with commas or dashes between them")
    return tuple(map(int, re.findall(r"\d+", text)))


def check_hidden(hidden: tuple[int, ...]) -> tuple[int, ...]:
    limits.PAGE_HIDDEN_LAYERS.check("the number of hidden layers", len(hidden))
    return tuple(limits.PAGE_CELLS.check_int("the size of a layer", size) for size in hidden)


def check_shape(shape: tuple[int, ...]) -> tuple[int, ...]:
    if len(shape) < 2:
        raise InputError("it needs at least inputs and outputs, such as 2-1")
    limits.PAGE_INPUTS.check("the number of inputs", shape[0])
    limits.PAGE_CELLS.check("the number of outputs", shape[-1])
    check_hidden(shape[1:-1])
    return shape


def check_size(mlp: MLP) -> None:
    """Refuse a loaded network that these pages cannot show."""
    try:
        check_shape(mlp.shape)
        for layer in mlp.weights:
            limits.PAGE_NUMBER.check("each weight", float(abs(layer).max()))
    except InputError as error:
        raise InputError(f"It is too large for this page: {error}") from None
