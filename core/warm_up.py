"""Compiling every kernel ahead of its first use."""

from collections.abc import Callable

from .backprop import MLP, backprop_step, train
from .backprop.descent import epoch_order
from .recurrent import RandomNetwork, run_network
from .selection import TEACHERS, draw_sample, select_hidden_units


def compile_kernels() -> None:
    """Run each lab on a tiny case. What an earlier process compiled is only read from disk."""
    for run_lab in _LABS:
        run_lab()


def _backpropagation() -> None:
    mlp = train(MLP.random((1, 1)), [0, 1], [0, 1], epochs=1, batch_size=1).mlp
    backprop_step(mlp, 0, 1)
    epoch_order(1, 0, 0)


def _dynamics() -> None:
    run_network(RandomNetwork(n_neurons=2), steps=200)


def _selection() -> None:
    select_hidden_units(*draw_sample(TEACHERS["one-step"], 200), max_units=3)


_LABS: list[Callable[[], None]] = [
    _backpropagation,
    _dynamics,
    _selection,
]
