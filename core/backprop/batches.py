"""The passes over rows of examples: any number in bounded memory, or a few with all kept."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import in_place, view
from .cells import multiply_by_slope
from .passes import Network, backward, error, forward

_BLOCK = 200  # examples that stay in the processor's cache. A power of two would collide there.
_ROWS_COPIED = 16  # few enough for its fastest cache


class Work(NamedTuple):
    """Examples, a row each, and the arrays that passes over them write to."""

    inputs: Array
    targets: Array
    room: Array  # for the s, y and δ of one block
    gradient: Array
    block_gradient: Array
    outputs: Array  # with no rows, if they are not wanted

    @classmethod
    def on(cls, net: Network, inputs: Array, targets: Array | None = None) -> "Work":
        """Without `targets`, the outputs are kept."""
        rows, last = len(inputs), net.shape[-1]
        return cls(
            np.require(inputs, float, ["C", "W", "E"]),
            np.empty((rows, 0)) if targets is None else np.require(targets, float, ["C", "W", "E"]),
            np.empty((3, len(net.shape), net.shape.max() + 1, min(rows, _BLOCK))),
            np.empty_like(net.weights),
            np.empty_like(net.weights),
            np.empty((rows if targets is None else 0, last)),
        )


@in_place
def sweep(net: Network, work: Work, rows: Array, wants_error: bool, wants_gradient: bool) -> float:
    """Pass over some rows. Return the mean of E, and leave the sum of ∂E/∂w in `work`."""
    total, q = 0.0, len(net.shape) - 1
    for start in range(0, len(rows), _BLOCK):
        block = rows[start : start + _BLOCK]
        values = view(work.room, (3, q + 1, work.room.shape[2], len(block)))
        s, y, delta = values[0], values[1], values[2]
        c = s[0][: work.targets.shape[1]]  # layer 0 has no sums, so its place is free
        _present(work.inputs, block, y[0])
        _present(work.targets, block, c)
        forward(net, s, y)
        if len(work.outputs):
            for i in range(net.shape[q]):
                for e in range(len(block)):
                    work.outputs[start + e, i] = y[q, i, e]
        if wants_error:
            total += error(net, s[q], y[q], c)
        if wants_gradient:
            backward(net, y, c, delta, work.block_gradient if start else work.gradient)
            if start:
                for n in range(len(work.gradient)):
                    work.gradient[n] += work.block_gradient[n]
    return total / len(rows)


@in_place
def _present(table: Array, rows: Array, cells: Array) -> None:
    """Copy some rows of a table into the columns of `cells`."""
    for start in range(0, len(rows), _ROWS_COPIED):
        some = rows[start : start + _ROWS_COPIED]
        for j in range(table.shape[1]):
            cell = cells[j][start:]
            for e in range(len(some)):
                cell[e] = table[np.uint64(some[e]), j]  # unsigned: no test for a negative index


def outputs(net: Network, inputs: Array) -> Array:
    work = Work.on(net, inputs)
    sweep(net, work, np.arange(len(inputs)), False, False)
    return work.outputs


def mean_error(net: Network, inputs: Array, targets: Array) -> float:
    return sweep(net, Work.on(net, inputs, targets), np.arange(len(inputs)), True, False)


class Measures(NamedTuple):
    error: float
    outputs: Array
    gradient: Array


def measure(net: Network, inputs: Array, targets: Array) -> Measures:
    """The mean of E, the outputs and the mean of ∂E/∂w, from one pass."""
    work = Work.on(net, inputs, targets)._replace(outputs=np.empty(targets.shape))
    mean = sweep(net, work, np.arange(len(inputs)), True, True)
    return Measures(mean, work.outputs, work.gradient / len(inputs))


class Trace:
    """Every value of the passes. A list has an array per layer, with a row per example."""

    def __init__(self, net: Network, inputs: Array) -> None:
        self._net = net
        self._s, self._y, self._delta = np.zeros(
            (3, len(net.shape), net.shape.max() + 1, len(inputs))
        )
        self._y[0, : net.shape[0]] = inputs.T
        forward(net, self._s, self._y)

    @property
    def states(self) -> list[Array]:
        """y, from layer 0. The other lists start at layer 1."""
        return self._by_layer(self._y)

    @property
    def cells(self) -> Array:
        """y in one array, with a row per cell and a column per example."""
        return np.concatenate([self._y[L, :cells] for L, cells in enumerate(self._net.shape)])

    @property
    def sums(self) -> list[Array]:
        return self._by_layer(self._s)[1:]

    @property
    def slopes(self) -> list[Array]:
        net, slopes = self._net, np.ones_like(self._y)
        for L in range(1, len(slopes)):
            phi = net.hidden if len(slopes) - 1 > L else net.output
            multiply_by_slope(phi, net.steepness, self._y[L], slopes[L])
        return self._by_layer(slopes)[1:]

    def deltas(self, targets: Array) -> list[Array]:
        gradient = np.empty_like(self._net.weights)
        backward(self._net, self._y, targets.T.copy(), self._delta, gradient)
        return self._by_layer(self._delta)[1:]

    def _by_layer(self, values: Array) -> list[Array]:
        return [values[L, :cells].T.copy() for L, cells in enumerate(self._net.shape)]
