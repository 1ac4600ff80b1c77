"""Inner loops, compiled by Numba at their first call and kept on disk for the next run.

A kernel runs fastest when its innermost loop walks over contiguous values. It is compiled once
for each combination of argument types, and a read-only or strided array is a type of its own.
"""

import hashlib
import marshal
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from .arrays import Array

Function = TypeVar("Function", bound=Callable[..., Any])

_THIS_FILE = Path(__file__).read_bytes()


def kernel(function: Function) -> Function:
    """Compile `function`, to run without the interpreter lock.

    Sums may be reordered, which lets them use vector instructions. NaN and infinity behave as in
    NumPy, and so does a division by zero. Indices are not checked.

    Each caller takes in its own copy. Otherwise the copy that runs, and so the order of its sums,
    would depend on whether the process had compiled it or read it from disk.
    """
    reorder = {"contract", "reassoc", "arcp", "nsz"}
    return _compile(function, fastmath=reorder, _nrt=True, forceinline=True)


def in_place(function: Function) -> Function:
    """A kernel that makes no new array, and so need not count references to its views.

    Counting them takes longer than the arithmetic on a dozen numbers. Nothing is reordered, so
    the result is the same to the last bit whichever kernel calls it.
    """
    return _compile(function, fastmath=False, _nrt=False, forceinline=True)


def inlined(function: Function) -> Function:
    """A kernel on single numbers, copied into the loops that call it and never reordered."""
    return _compile(function, fastmath={"contract"}, forceinline=True)


@intrinsic
def _view(_: Any, array: Any, shape: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        source = context.make_array(array)(context, builder, arguments[0])
        sizes = [builder.extract_value(arguments[1], axis) for axis in range(len(shape))]
        strides = accumulate(reversed(sizes[1:]), builder.mul, initial=source.itemsize)
        result = context.make_array(signature.return_type)(context, builder)
        populate_array(result, source.data, sizes, [*strides][::-1], source.itemsize, None)  # type: ignore[no-untyped-call]
        return result._getvalue()

    return array.copy(ndim=len(shape))(array, shape), build


# In a kernel, view(array, shape) gives the first values of a contiguous array in another shape.
# Unlike `reshape` it costs nothing: it checks no size, and does not keep the array alive.
view = cast(Callable[[Array, tuple[int, ...]], Array], _view)


def _compile(function: Function, **options: Any) -> Function:
    compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # no folder is writable: each process compiles for itself
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


class _Cache(FunctionCache):
    """Numba's own cache watches only a kernel's file, and would miss a change in what it calls."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        # The files name our types by module. The server imports `core` and a user `neurarium.core`,
        # and neither could read the other's files.
        name = f"{function.__module__.partition('.')[0]}.{self._impl.filename_base}"
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = IndexDataCacheFile(self._cache_path, name, stamp)  # type: ignore[no-untyped-call]

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk costs the next start some time, and nothing else
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]

    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, str]:
        digest = hashlib.sha256(b"".join([_THIS_FILE, *_ingredients(self._py_func)]))
        return super()._index_key(sig, codegen), digest.hexdigest()  # type: ignore[no-untyped-call]


def _ingredients(function: Any) -> Iterator[bytes]:
    """The code of a kernel and of those it calls, and the constants that they name."""
    code = function.__code__
    yield marshal.dumps((code.co_code, code.co_names, repr(function.__defaults__)), 0)
    yield repr([value for value in code.co_consts if not isinstance(value, type(code))]).encode()
    values = [function.__globals__.get(name) for name in code.co_names]
    modules = [value for value in values if isinstance(value, ModuleType)]
    values += [vars(module).get(name) for module in modules for name in code.co_names]
    for value in values:
        if getattr(value, "py_func", function) is not function:
            yield from _ingredients(value.py_func)
        elif isinstance(value, int | float | str | tuple | np.generic | np.ndarray):
            yield repr(value).encode()


# The C library's exp and tanh take one number at a time. These have no branch, so a loop that
# calls them takes four or eight. Both write x = k ln 2 + r, and sum the series of e^r − 1.
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # k × the first is exact
_SERIES = tuple(1 / math.factorial(n) for n in range(14))
_ROUNDER = 1.5 * 2.0**52  # a sum with this is a whole number, held in the last bits


@inlined
def exp(x: float) -> float:
    """e^x, to rounding."""
    k, rest = _split(_clip(x, -746.0, 710.0))
    half = np.floor(0.5 * k)  # 2^k alone may be out of range where e^x is not
    return (1.0 + rest) * _two_to(half) * _two_to(k - half)


@inlined
def tanh(x: float) -> float:
    """tanh x, to rounding, for small x too."""
    k, rest = _split(2.0 * _clip(abs(x), 0.0, 20.0))
    power = _two_to(k)
    grown = power * rest + (power - 1.0)  # e^(2|x|) − 1
    return math.copysign(grown / (grown + 2.0), x)


@inlined
def _clip(x: float, low: float, high: float) -> float:
    x = low if x < low else x  # NaN passes both
    return high if x > high else x


@inlined
def _split(x: float) -> tuple[float, float]:
    """k and e^r − 1."""
    k = np.rint(x * (1 / math.log(2)))
    r = x - k * _LN2_HIGH - k * _LN2_LOW
    c, r2 = _SERIES, r * r
    r4 = r2 * r2
    # In groups that the processor can work on side by side.
    low = c[2] + c[3] * r + r2 * (c[4] + c[5] * r)
    middle = c[6] + c[7] * r + r2 * (c[8] + c[9] * r)
    high = c[10] + c[11] * r + r2 * (c[12] + c[13] * r)
    return k, r + r2 * (low + r4 * (middle + r4 * high))


@inlined
def _two_to(k: float) -> float:
    exponent = np.float64(k + (_ROUNDER + 1023)).view(np.int64)
    return np.int64(exponent << 52).view(np.float64)
