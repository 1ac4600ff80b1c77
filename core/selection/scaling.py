"""Standardised units, in which the compact set is defined and the fitting is done."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, centre_and_scale
from .model import Regressor
from .space import join, split

WILD = 10  # widths of the central 80% of a column, beyond which a value is wild
COLLINEAR = 1e-13  # the share of a column's variance below which only rounding is left
MAX_SHRINKAGE = 1e10  # keeps the sums over a wild row from swamping all the others


@dataclass(frozen=True, eq=False)
class Scaling:
    """The centre and scale of each input, and of y."""

    x_centre: Array
    x_scale: Array
    y_centre: Array
    y_scale: Array

    @classmethod
    def of(cls, columns: Array, y: Array) -> "Scaling":
        """Means and standard deviations of `columns` (d, n) and `y`.

        Wild inputs are pulled in first, or one of them would squeeze all the other rows
        closer together than bounded weights can tell apart.
        """
        n = y.shape[-1]
        ranks = [n // 10, n - 1 - n // 10]
        low, high = np.split(np.partition(columns, ranks, axis=-1)[..., ranks], 2, axis=-1)
        reach = np.where(high > low, WILD * (high - low), np.inf)
        centre, scale = centre_and_scale(np.clip(columns, low - reach, high + reach), axis=-1)
        scale = np.maximum(scale, columns.std(axis=-1) / MAX_SHRINKAGE)
        return cls(centre, scale, *centre_and_scale(y, axis=-1))

    def standardise(self, columns: Array, y: Array) -> tuple[Array, Array]:
        inputs = (columns - self.x_centre[:, None]) / self.x_scale[:, None]
        return np.ascontiguousarray(inputs), (y - self.y_centre) / self.y_scale

    def to_data_units(self, theta: Array) -> Array:
        theta = theta.copy()
        linear, units = split(theta, len(self.x_scale))
        linear *= self.y_scale
        linear[0] += self.y_centre
        units[:, 1:] /= self.x_scale
        units[:, 0] -= units[:, 1:] @ self.x_centre
        return theta

    def to_standard_units(self, theta: Array) -> Array:
        theta = theta.copy()
        linear, units = split(theta, len(self.x_scale))
        linear[0] -= self.y_centre
        linear /= self.y_scale
        units[:, 0] += units[:, 1:] @ self.x_centre
        units[:, 1:] *= self.x_scale
        return theta


def independent(columns: Array, y: Array) -> Array:
    """Which of `columns` (d, n) are not a constant plus a combination of those before them."""
    kept = np.ones(len(columns), bool)
    if len(columns) == 1:
        return kept
    design = np.vstack([np.ones(len(y)), Scaling.of(columns, y).standardise(columns, y)[0]])
    design /= np.abs(design).max(axis=0)  # or two columns that share a wild row would look alike
    gram = design @ design.T
    squares = gram.diagonal().copy()
    for j in range(len(gram)):
        if gram[j, j] > COLLINEAR * squares[j]:
            gram -= np.outer(gram[j], gram[j] / gram[j, j])
        else:
            kept[j - 1] = False
    return kept


def as_theta(model: Regressor) -> Array:
    return join(np.r_[model.beta, model.a], np.c_[model.b, model.w])


def as_parts(theta: Array, used: Array) -> tuple[float, Array, Array, Array]:
    """β, a, b and w of the network θ, with zero weights on the inputs where `used` is false."""
    linear, units = split(theta, int(used.sum()))
    w = np.zeros((len(units), len(used)))
    w[:, used] = units[:, 1:]
    return linear[0], linear[1:], units[:, 0], w
