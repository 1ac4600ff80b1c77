"""Which column is the target and which are inputs, when the user has not said."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array
from ..coding import MAX_CATEGORIES, Values, kind_of
from ..limits import InputError
from ..selection.limits import INPUTS

MOST_INPUTS = int(INPUTS.high)
_COUNTER = "a row counter"

_IDENTIFIER = re.compile(r"(?i:(^|[\W_])(id|identifi\w+|key|ref)$|^id[\W_])|[a-z]I[dD]$")
_ROW_NUMBER = re.compile(
    r"column 1|unnamed: 0|index|row\w*|obs\w*|n[o°º]\.?|nr\.?|num[eé]ro|#", re.IGNORECASE
)
_CALENDAR = re.compile(
    r"year|month|week|day|hour|minute|année|mois|semaine|jour|heure", re.IGNORECASE
)
_TIME = re.compile(rf"(t|x|time|temps|age|âge|({_CALENDAR.pattern})s?)([\W_].*)?", re.IGNORECASE)
_YEARS = (1500, 2200)


@dataclass(frozen=True)
class Roles:
    target: str
    inputs: list[str]
    left_out: dict[str, str]  # the columns that the defaults passed over, each with its reason


def default_target(table: pd.DataFrame) -> str:
    """The last column of numbers that measures something, or else the last that varies."""
    fallback = None
    for name in reversed(table.columns):
        column = table[name]
        if column.nunique() > 1:
            fallback = fallback or name
            is_filled = 2 * column.count() > len(column)
            is_measure = kind_of(column) == "number" and not _CALENDAR.fullmatch(name)
            if is_measure and is_filled and not _objection(name, column):
                return name
    if fallback is None:
        raise InputError("Every column has the same value in every row: nothing can be predicted.")
    return fallback


def default_roles(table: pd.DataFrame, target: str) -> Roles:
    """Every column that could explain `target` is an input, as far as there is room."""
    table = table.dropna(subset=[target])
    left_out = {
        name: reason
        for name in table.columns
        if name != target and (reason := _objection(name, table[name]))
    }
    inputs = [name for name in table.columns if name != target and name not in left_out]
    if not inputs:  # with nothing else to go by, the order of the rows is the question asked
        counters = [name for name, reason in left_out.items() if reason == _COUNTER]
        inputs = sorted(counters, key=lambda name: bool(_ROW_NUMBER.fullmatch(name)))[:1]

    room = int(np.clip(len(table) // 2, 1, MOST_INPUTS))
    is_full = f"no room beyond {room} inputs" + ", with so few rows" * (room < MOST_INPUTS)
    known = table[inputs].notna()
    complete = pd.Series(True, table.index)
    kept: set[str] = set()
    width = 0
    # Full columns go first, and among them numbers, which take one input each.
    widths = {name: _width(table[name]) for name in inputs}
    for name in sorted(inputs, key=lambda name: (known[name].mean() < 0.9, widths[name] > 1)):
        if kept and width + widths[name] > room:
            left_out[name] = is_full
        elif kept and 2 * (complete & known[name]).sum() < len(table):
            left_out[name] = "missing cells that would cost over half of the rows"
        else:
            kept.add(name)
            width += widths[name]
            complete &= known[name]
    for name in kept:
        if not complete.all() and table.loc[complete, name].nunique() < 2:
            left_out[name] = "constant in the complete rows"
        else:
            left_out.pop(name, None)
    reasons = {name: left_out[name] for name in table.columns if name in left_out}
    return Roles(target, [name for name in inputs if name not in reasons], reasons)


def _width(column: Values) -> int:
    return column.nunique() - 1 if kind_of(column) == "category" else 1


def _objection(name: str, column: Values) -> str:
    """Why this column explains nothing, or an empty text."""
    values, variety = column.dropna(), column.nunique()
    if variety < 2:
        return "constant" if variety else "empty"
    if kind_of(column) == "category":
        if variety == len(values) > 2:
            return "an identifier"
        if variety > MAX_CATEGORIES:
            return f"text with more than {MAX_CATEGORIES} different values"
    elif kind_of(column) == "number" and variety > 2:
        numbers = values.to_numpy(float)
        if (numbers == numbers.round()).all():
            if variety == len(values) and _counts_rows(name, numbers):
                return _COUNTER
            if _IDENTIFIER.search(name):
                return "an identifier"
    return ""


def _counts_rows(name: str, numbers: Array) -> bool:
    """Whether distinct whole `numbers` are the rows' own, and not years or days that follow on."""
    if _ROW_NUMBER.fullmatch(name):
        return True
    are_years = _YEARS[0] <= numbers.min() and numbers.max() <= _YEARS[1]
    # A few gaps are rows that were left out.
    follow_on = len(numbers) >= 8 and np.mean(np.diff(np.sort(numbers)) == 1) >= 0.9
    # A short run from elsewhere, such as heights of 58 to 72 inches, is a measurement.
    is_count = numbers.min() in (0, 1) or numbers.min() >= 1000 or len(numbers) >= 50
    return bool(
        follow_on
        and is_count
        and numbers.min() >= 0
        and not are_years
        and not _TIME.fullmatch(name)
    )
