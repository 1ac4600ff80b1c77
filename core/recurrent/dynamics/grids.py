"""Lists of values of one parameter, checked once."""

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Array
from ...limits import InputError
from ..limits import NETWORK
from .limits import GRID_POINTS


def grid(name: str, values: ArrayLike, parameter: str) -> Array:
    """`values` as an array, each of them allowed for the network's `parameter`."""
    given: Array = np.ma.asarray(values, dtype=object)
    if given.ndim != 1 or len(given) not in GRID_POINTS:
        raise InputError(f"{name} must be a list of 1 to {GRID_POINTS.high:,.0f} numbers.")
    return np.array([NETWORK[parameter].check(f"Each of {name}", value) for value in given])
