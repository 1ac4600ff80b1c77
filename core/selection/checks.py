"""Turning users' arrays into checked ones."""

from collections.abc import Iterable

from numpy.typing import ArrayLike

from ..arrays import Array, finite_array
from ..limits import InputError
from . import limits


def input_matrix(x: ArrayLike) -> Array:
    """`x` as (n, d). A flat array is one input."""
    array = finite_array("x", x, limits.VALUE)
    if array.ndim not in (1, 2):
        raise InputError(f"x must have shape (n, d), not {array.shape}.")
    return array[:, None] if array.ndim == 1 else array


def regression_data(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    x, y = input_matrix(x), finite_array("y", y, limits.VALUE)
    if y.ndim == 0 or y.shape[1:] not in ((), (1,)):
        raise InputError(f"y must hold one number per row, not have shape {y.shape}.")
    if len(x) != len(y):
        raise InputError(f"x and y must have the same length, not {len(x):,} and {len(y):,} rows.")
    if len(x) < limits.ROWS.low:
        raise InputError(f"Too few rows: x and y have {len(x)}, and no model can be fitted.")
    limits.ROWS.check("The number of rows of x and y", len(x))
    limits.INPUTS.check("The number of columns of x", x.shape[1])
    return x, y.ravel()


def increasing_sizes(sizes: Iterable[int]) -> tuple[int, ...]:
    if not isinstance(sizes, Iterable):
        raise InputError(f"sizes must be a list of sample sizes, not {sizes!r}.")
    distinct = {limits.ROWS.check_int("Each of sizes", n) for n in sizes}
    limits.SIZES.check("The number of sizes", len(distinct))
    return tuple(sorted(distinct))
