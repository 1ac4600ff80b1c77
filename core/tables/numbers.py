"""A column of text as numbers, with a decimal point or a decimal comma."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Array
from .cells import MISSING_NUMBER, SPACES, UNIT, flags, utf8_codes

_OTHER_MINUS = r"^[−–](.*)$|^\((\d.*)\)$|^(\d.*)-$"


@dataclass(frozen=True)
class Numbers:
    """`readings` gives the values under each decimal mark that fits best; NaN where none does."""

    readings: dict[str, Array]
    missing: Array
    unit: str = ""  # when the cells carry one

    @property
    def mark(self) -> str | None:
        """The decimal mark, if this column proves it."""
        return next(iter(self.readings)) if len(self.readings) == 1 else None

    @property
    def doubtful(self) -> Array:
        """Where a cell such as 1,234 has two values and nothing in its column tells which."""
        if self.mark or self.readings["."] is self.readings[","]:
            return np.empty(0, int)
        return np.flatnonzero(abs(self.readings["."] - self.readings[","]) > 0)


def read_numbers(cells: pa.Array) -> Numbers:
    if plain := _read_plain(cells):
        return plain
    # Spellings repeat in a column of words, and each is examined once.
    encoded = cells.dictionary_encode()
    spellings, codes = encoded.dictionary, encoded.indices.to_numpy()
    missing = flags(pc.is_in(pc.utf8_lower(spellings), pa.array(MISSING_NUMBER)))
    text = pc.replace_substring_regex(spellings, _OTHER_MINUS, r"-\1\2\3")
    text, unit = _without_unit(text, spellings.filter(~missing)[:100].to_pylist())
    scale = 100 if unit == "%" else 1
    readings = {mark: _read(text, mark)[codes] / scale for mark in ".,"}
    counts = {mark: np.isfinite(values).sum() for mark, values in readings.items()}
    best = {mark: readings[mark] for mark in readings if counts[mark] == max(counts.values())}
    return Numbers(best, missing[codes], unit)


def _without_unit(text: pa.Array, first: list[str]) -> tuple[pa.Array, str]:
    """Strip the unit or currency that most of the `first` cells carry."""
    found = (re.search(rf"^[-+]?([€$£])|\d({UNIT})$", cell) for cell in first)
    units = Counter((match[1] or match[2]).strip() for match in found if match)
    unit = next((unit for unit, count in units.items() if 2 * count > len(first)), "")
    if not unit:
        return text, ""
    around = rf"^([-+]?)\Q{unit}\E[{SPACES}]*|[{SPACES}]*\Q{unit}\E$"
    bare = pc.replace_substring_regex(text, around, r"\1")
    if unit == "%":  # among percentages, a bare 15 could be 15 % or 1,500 %
        bare = pc.if_else(pc.ends_with(text, unit), bare, "")
    return bare, unit


def _read_plain(cells: pa.Array) -> Numbers | None:
    """The usual column, numbers with no grouping and a few gaps, needs no pattern matching."""
    mark, other = ",." if _contains(cells, ",") else ".,"
    if _contains(cells, other):
        return None
    text = pc.replace_substring(cells, ",", ".") if mark == "," else cells
    if _contains(cells, "N") or not pc.min(pc.binary_length(cells)).as_py():
        is_gap = pc.or_(pc.equal(text, ""), pc.equal(text, "NA"))
        text = pc.if_else(is_gap, None, text)
    try:
        pc.cast(text[:100], pa.float64())  # fails sooner on a column of words
        values = pc.cast(text, pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    missing = flags(text.is_null())
    if not (np.isfinite(values) | missing).all():
        return None
    if not _contains(cells, mark):
        return Numbers({".": values, ",": values}, missing)
    proves_mark = np.isnan(_read(cells[:100], other)) & ~missing[:100]
    return Numbers({mark: values}, missing) if proves_mark.any() else None


def _contains(cells: pa.Array, character: str) -> bool:
    return bool((utf8_codes(cells) == ord(character)).any())


def _read(text: pa.Array, mark: str) -> Array:
    thousands = f"{'.' if mark == ',' else ','}'’{SPACES}"
    groups = "|".join(rf"([{character}]\d{{3}})+" for character in thousands)
    ungrouped = rf"(\d+([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?"
    grouped = rf"[1-9]\d?\d?({groups})([{mark}]\d*)?"
    fits = pc.match_substring_regex(text, f"^[-+]?({ungrouped}|{grouped})$")
    bare = pc.replace_substring_regex(text.filter(fits), f"[{thousands}]", "")
    values = np.full(len(text), np.nan)
    values[flags(fits)] = pc.cast(pc.replace_substring(bare, mark, "."), pa.float64()).to_numpy()
    values[np.isinf(values)] = np.nan
    return values
