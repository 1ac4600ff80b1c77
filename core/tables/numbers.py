"""A column of text as numbers, with a decimal point or a decimal comma."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Array
from .cells import Cells
from .spellings import MEASURE, NUMBER, NUMBERS, SPACES, WITH_UNIT


class Numbers:
    """`readings` gives the values under each decimal mark that fits best; NaN where none does."""

    def __init__(self, cells: Cells) -> None:
        cells, self.unit = _without_unit(cells)
        fits = {mark: cells.match(pattern) for mark, pattern in NUMBERS.items()}
        marks = [mark for mark in fits if fits[mark].sum() == max(map(np.sum, fits.values()))]
        self.mark = marks[0] if len(marks) == 1 else ""  # if this column proves it
        marks = marks if (fits["."] & cells.match(".*[.,].*")).any() else marks[:1]
        scale = 100 if self.unit == "%" else 1
        self.readings = {mark: _read(cells, fits[mark], mark) / scale for mark in marks}
        self.values = self.readings[marks[0]]


def _without_unit(cells: Cells) -> tuple[Cells, str]:
    """Strip the unit that the column shares. Codes such as 3A and 3B share none."""
    if (count := (cells.kinds == MEASURE).sum()) <= (cells.kinds == NUMBER).sum():
        return cells, ""
    sign, before, number, after, end = pc.extract_regex(cells.text, f"(?i)^{WITH_UNIT}$").flatten()
    spelt = pc.binary_join_element_wise(before, after, "")
    units, counts = pc.value_counts(spelt.filter(cells.kinds == MEASURE)).flatten()
    unit = units[np.argmax(counts)].as_py()
    alike = [unit.removesuffix("s"), unit.removesuffix("s") + "s"] if len(unit) > 3 else [unit]
    if pc.sum(pc.is_in(spelt, pa.array(alike))).as_py() < 0.8 * count:
        return cells, ""
    # Among percentages, a bare 15 could be 15 % or 1,500 %.
    fits = pc.is_in(spelt, pa.array(alike if unit == "%" else [*alike, ""]))
    return Cells.of(pc.if_else(fits, pc.binary_join_element_wise(sign, number, end, ""), "")), unit


def _read(cells: Cells, fits: Array, mark: str) -> Array:
    text, shapes = cells.text.filter(fits), cells.shapes.to_pylist()
    is_odd_minus = cells.match("[−–(].*|.*-")
    if (fits & (is_odd_minus | cells.match(r".*\)"))).any():
        text = pc.utf8_trim(text, "+-−–()")
        is_odd_minus |= cells.match("-.*")
    for character in set(f".,'’{SPACES}") & set("".join(shapes)) - {mark}:
        text = pc.replace_substring(text, character, "")
    text = pc.replace_substring(text, ",", ".") if mark == "," else text
    values = np.full(len(fits), np.nan)
    values[fits] = pc.cast(text, pa.float64()).to_numpy()
    values[is_odd_minus] *= -1
    values[np.isinf(values)] = np.nan
    return values
