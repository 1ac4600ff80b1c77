"""A step, cut into the moves that are shown one at a time."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ...backprop import Step, backprop_step
from ...limits import InputError

PHASES = ("Input", "Forward", "Error", "Output δ", "Hidden δ", "Gradients", "Update", "New E")
INPUT, FORWARD, ERROR, OUTPUT_DELTA, HIDDEN_DELTA, GRADIENTS, UPDATE, NEW_ERROR = range(len(PHASES))
STRIDES = ("cell", "layer", "example")


class Move(NamedTuple):
    """`layer` indexes `mlp.weights`. `level` is the longest of `STRIDES` that stops here."""

    phase: int
    layer: int = -1
    cell: int = -1
    level: int = 1


@lru_cache
def moves_of(shape: tuple[int, ...]) -> tuple[Move, ...]:
    def through(phase: int, layers: range) -> Iterator[Move]:
        for layer in layers:
            cells = shape[layer + 1]
            yield from (Move(phase, layer, i, int(i == cells - 1)) for i in range(cells))

    layers = range(len(shape) - 1)
    return (
        Move(INPUT, level=2),
        *through(FORWARD, layers),
        Move(ERROR),
        *through(OUTPUT_DELTA, layers[-1:]),
        *through(HIDDEN_DELTA, layers[:-1][::-1]),
        *through(GRADIENTS, layers[::-1]),
        *through(UPDATE, layers[::-1]),
        Move(NEW_ERROR),
    )


def phase_starts(shape: tuple[int, ...]) -> dict[int, int]:
    """The index of each phase's first move. Without a hidden layer, there is no hidden δ."""
    return {move.phase: index for index, move in reversed(list(enumerate(moves_of(shape))))}


def repeated(step: Step) -> Step | None:
    """The same example through the updated network, unless that overflows."""
    try:
        return backprop_step(step.updated, step.states[0], step.target, 0, loss=step.loss)
    except InputError:
        return None
