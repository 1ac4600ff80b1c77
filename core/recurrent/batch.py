"""Networks that are stepped together. Those that reach a fixed point are stepped no further."""

import numpy as np

from ..arrays import Array
from .network import RandomNetwork
from .products import ExplicitProduct, MatrixFreeProduct

_AT_REST = 1e-6  # a change of x within single-precision rounding
_STEPS_BETWEEN_CHECKS = 8
_WORTH_COPYING = 0.75  # the share still moving, below which the others are dropped


class Batch:
    """`activity` has every network's mean activation. `x` has a row for each that is still stepped.

    A network's potentials are those at which it came to rest, even if it is dropped only later, so
    they do not depend on the other networks.
    """

    def __init__(
        self,
        net: RandomNetwork,
        times_z: ExplicitProduct | MatrixFreeProduct,
        thresholds: Array,
        start: Array,
    ) -> None:
        self._net, self._times_z, self._thresholds, self.x = net, times_z, thresholds, start
        self._time, self._before, self._u = 0, start, start
        self._stepped, self._is_moving = np.arange(len(start)), np.ones(len(start), bool)
        self._resting_u, self.activity = np.empty_like(start), np.empty(len(start))
        self._averaging = np.full(net.n_neurons, 1 / net.n_neurons, np.float32)  # beats `mean`

    def step(self) -> None:
        if self._time and self._time % _STEPS_BETWEEN_CHECKS == 0:
            self._set_aside_the_resting()
        self._time += 1
        if len(self._stepped):
            self._u = self._net.potentials(self.x, self._times_z(self.x), self._thresholds)
            self._before, self.x = self.x, self._net.transfer(self._u)
            self.activity[self._stepped] = self.x @ self._averaging

    def potentials(self, read: int) -> Array:
        """Those of the first `read` neurons, for every network."""
        u = self._resting_u[:, :read].copy()
        u[self._stepped[self._is_moving]] = self._u[self._is_moving, :read]
        return u

    def _set_aside_the_resting(self) -> None:
        rests = self._is_moving & (abs(self.x - self._before) < _AT_REST).all(axis=1)
        self._resting_u[self._stepped[rests]] = self._u[rests]
        moving = self._is_moving = self._is_moving & ~rests
        if moving.sum() < _WORTH_COPYING * len(moving):
            self._times_z.keep(moving)
            self._stepped, self._is_moving = self._stepped[moving], moving[moving]
            self._thresholds, self._u = self._thresholds[moving], self._u[moving]
            self._before, self.x = self._before[moving], self.x[moving]
