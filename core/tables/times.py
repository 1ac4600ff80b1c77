"""Dates, times of day and durations. Cells of one shape have their digits in the same places."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from ..arrays import Array
from .cells import Cells, utf8
from .spellings import DATE, DATES, MONTHS, TIME, TIMES


def read_dates(cells: Cells, day_first: bool) -> Array:
    part = _parts(cells, DATE, DATES)
    year = part["year"] + (part["year"] < 100) * np.where(part["year"] < 69, 2000, 1900)
    month = part["month"] + 3 * part["quarter"] - 2 * part["has quarter"]
    day = np.where(part["has day"] + part["has lead"], part["day"] + part["lead"], 1)
    if not day_first:
        swaps = part["has lead"] > part["named"]
        month, day = np.where(swaps, day, month), np.where(swaps, month, day)
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months + (day - 1).astype("timedelta64[D]")
    exists = (month >= 1) & (month <= 12) & (days.astype(months.dtype) == months)
    zone = part["sign"] * (3600 * part["zone"] + 60 * part["part"])
    return days + _duration(_seconds(part) - zone, exists & (part["hour"] <= 24))  # type: ignore[no-any-return]


def read_times(cells: Cells) -> Array:
    """The time since midnight, or the duration."""
    part = _parts(cells, TIME, TIMES)
    # 12:34.5 is minutes and seconds, and so is 59:30 in a column that also has 1:02:03.
    is_short = part["has second"] == 0
    is_race = not is_short.all() and part["hour"][is_short].max(initial=0) > 24
    late = is_short & (is_race | (part["has fraction"] > 0))
    seconds = np.where(late, 60 * part["hour"] + part["minute"] + part["fraction"], _seconds(part))
    return _duration(part["sign"] * (86_400 * part["day"] + seconds), cells.kinds == TIME)


def _seconds(part: dict[str, Array]) -> Array:
    hour = np.where(part["has half"], part["hour"] % 12 + part["half"], part["hour"])
    seconds = 3600 * hour + 60 * part["minute"] + part["second"] + part["fraction"]
    return np.where((part["minute"] < 60) & (part["second"] <= 60), seconds, np.nan)


def _duration(seconds: Array, exists: Array) -> Array:
    return np.where(exists, 1e6 * seconds, np.nan).round().astype("timedelta64[us]")


def _parts(cells: Cells, kind: int, patterns: tuple[str, ...]) -> dict[str, Array]:
    """Each named group of the patterns as a column of numbers, 0 where a cell has none."""
    part = defaultdict[str, Array](lambda: np.zeros(len(cells.codes)))
    (starts, content), chosen = utf8(cells.text), np.flatnonzero(cells.kinds == kind)
    for code, indices in pd.Series(chosen).groupby(cells.codes[chosen]).indices.items():
        rows, shape = chosen[indices], cells.shapes[code].as_py().lower()
        match = next(filter(None, (re.fullmatch(p, shape, re.IGNORECASE) for p in patterns)))
        for name, text in filter(all, match.groupdict().items()):
            part[f"has {name}"][rows] = 1
            if text.isdigit():
                places = len(shape[: match.start(name)].encode()) + np.arange(len(text))
                powers = np.arange(len(text))[::-1] - len(text) * (name == "fraction")
                part[name][rows] = (content[starts[rows, None] + places] - ord("0")) @ 10.0**powers
            elif name == "month":
                is_month = [bool(re.match(month, text)) for month in MONTHS.split()]
                part[name][rows], part["named"][rows] = 1 + np.argmax(is_month), 1
        part["half"][rows] = 12 * (match.groupdict().get("half") == "p")
        part["sign"][rows] = -1 if match.groupdict().get("sign") == "-" else 1
    return part
