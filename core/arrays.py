"""Arrays of numbers: their type, how a user's values become one, and how one is standardised."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .limits import InputError, Range, quoted

Array = NDArray[Any]


def real_array(name: str, values: ArrayLike) -> Array:
    """`values` as floats, with NaN wherever one is missing: masked, None, `pd.NA` or NaN."""
    if isinstance(values, pd.DataFrame) and not all(t.kind in "biuf" for t in values.dtypes):
        columns = [real_array(f"Column {quoted(c)} of {name}", v) for c, v in values.items()]
        return np.column_stack(columns)
    try:
        # np.asarray drops masks, also those of the rows in a list.
        may_be_masked = isinstance(values, np.ma.MaskedArray | list | tuple)
        array = np.ma.asarray(values) if may_be_masked else np.asarray(values)
        if array.dtype.kind in "cmM":  # NumPy would drop imaginary parts, and count clock ticks
            raise TypeError
        if may_be_masked or array.dtype == object:
            data = np.asarray(array)
            missing = np.ma.getmaskarray(array) | pd.isna(data)
            array = np.full(data.shape, np.nan)
            array[~missing] = data[~missing]
        return np.asarray(array, dtype=float)
    except (TypeError, ValueError, OverflowError):
        rule = "in rows of equal length"
        if isinstance(values, pd.Series):
            rule = "as table_examples makes of text and dates"
        raise InputError(f"{name} must be made of real numbers, {rule}.") from None


def finite_array(name: str, values: ArrayLike, allowed: Range | None = None) -> Array:
    """`values` as floats, or an error that says where one is missing, infinite or not allowed."""
    array = real_array(name, values)
    good = (allowed.low <= array) & (array <= allowed.high) if allowed else np.isfinite(array)
    if not good.all():
        index = tuple(np.argwhere(np.atleast_1d(~good))[0])
        value = np.atleast_1d(array)[index]
        found = "a missing value" if np.isnan(value) else f"{value:g}"
        place = f"at index {', '.join(map(str, index))}"
        if isinstance(values, pd.DataFrame):
            place += f" (column {quoted(values.columns[index[1]])})"
        rule = f"finite, {allowed}" if allowed else "finite"
        raise InputError(f"{name} has {found} {place}: every value must be {rule}.")
    return array


def centre_and_scale(values: Array, axis: int = 0) -> tuple[Array, Array]:
    """The mean and standard deviation along `axis`. What is constant has scale 1."""
    # Measured from the first value and in units of the range, so that no square overflows and a
    # constant has no spread at all.
    span = np.ptp(values, axis, keepdims=True)
    if not np.isfinite(span).all():
        raise InputError("The data's values, with their features, must be smaller: they overflow.")
    first, unit = values.take([0], axis), np.where(span > 0, span, 1)
    shares = (values - first) / unit
    centre = first + unit * shares.mean(axis, keepdims=True)
    scale = np.where(span > 0, unit * shares.std(axis, keepdims=True), 1)
    return centre.squeeze(axis), scale.squeeze(axis)
