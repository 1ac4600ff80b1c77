"""Numbers that stand for “missing”, such as −999, and must not be fitted as values."""

import re

import numpy as np

from ..arrays import Array
from ..coding import Values, kind_of

_NINES = re.compile(r"-?9{2,}(\.9+)?")
_NEGATIVE_CODE = re.compile(r"-(\d00+|1|9(\.9+)?|7{2,}|8{2,}|32767|32768)")
_LEAST_GAP = 5  # times the usual step between a column's values


def missing_codes(column: Values) -> tuple[float, ...]:
    """The codes at either end of a column: telltale numbers, set well apart from the rest."""
    if kind_of(column) != "number" or not column.count():
        return ()
    values = column.to_numpy(float, na_value=np.nan)
    values = values[~np.isnan(values)]
    ends = [code for code in (values.min(), values.max()) if _looks_like_code(code)]
    for code in ends:
        if _stands_apart(code, values[~np.isin(values, ends)], (values == code).sum() > 1):
            return (float(code), *missing_codes(column[column != code]))
    return ()


def _looks_like_code(value: float) -> bool:
    return any(pattern.fullmatch(f"{value:.10g}") for pattern in (_NINES, _NEGATIVE_CODE))


def _stands_apart(code: float, rest: Array, is_repeated: bool) -> bool:
    distinct = np.unique(rest)
    if len(distinct) < 2:
        return False
    gap = np.abs(distinct - code).min()
    if gap < _LEAST_GAP * np.median(np.diff(distinct)):
        return False
    if code < 0 and is_repeated:
        # Among values that are never negative, a smaller gap is telling enough.
        quartiles = np.subtract(*np.percentile(rest, [75, 25]))
        return bool(gap > (quartiles / 4 if distinct[0] >= 0 else np.ptp(rest) / 2))
    are_prices = np.mean(distinct % 10 >= 9) > 0.5  # 199, 299, 999
    is_far = gap > np.ptp(rest) * (1 if is_repeated else 3)
    return bool(is_far and not are_prices and _NINES.fullmatch(f"{code:.10g}"))
