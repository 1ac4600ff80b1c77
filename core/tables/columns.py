"""The type of each column: numbers, dates or text. Nothing changes type without a word."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Array
from ..limits import check_choice
from .cells import MISSING, MISSING_NUMBER, Note, flags, is_word, name_rows, quoted
from .numbers import Numbers, read_numbers
from .options import AmbiguousTableError, Options

_DATE = re.compile(r"(\d{4}|\d\d?)([-/. ])(\d\d?|[A-Za-z]{3})\2(\d{4}|\d\d?)([ T]\d\d?:\d\d.*)?")
_FIRST_INEXACT = 2**53
_SMALLEST_OF_LENGTH = 10.0 ** np.arange(-1, 20)


class ColumnReader:
    """Types the columns of one table. `rows` holds the row number of each cell, for messages."""

    def __init__(self, rows: Array, separator: str, options: Options) -> None:
        self.rows, self.separator, self.options = rows, separator, options
        self.notes: list[Note] = []

    def read(self, columns: dict[str, pa.Array]) -> pd.DataFrame:
        as_text = self.options.get("text_columns", ())
        as_numbers = self.options.get("number_columns", ())
        for name in (*as_text, *as_numbers):
            check_choice("Each of text_columns and number_columns", name, columns)
        typed: dict[str, Any] = {}
        numeric: dict[str, Numbers] = {}
        for name, cells in columns.items():
            if name in as_numbers:
                numeric[name] = read_numbers(cells)
            elif name in as_text or _starts_with_letters(cells):
                typed[name] = _text(cells)
            elif (dates := self._dates(name, cells)) is not None:
                typed[name] = dates
            elif self._holds_numbers(name, cells, numbers := read_numbers(cells)):
                numeric[name] = numbers
            else:
                typed[name] = _text(cells)
        # A text file is written in one convention; a workbook's text cells were typed by hand.
        marks = {numbers.mark for numbers in numeric.values() if numbers.mark and self.separator}
        for name, numbers in numeric.items():
            typed[name] = self._numbers(name, columns[name], numbers, marks)
        return pd.DataFrame({name: typed[name] for name in columns})

    def _cell(self, name: str, cells: pa.Array, index: int) -> str:
        return f"Column {quoted(name)} has {quoted(cells[index].as_py())} in row {self.rows[index]}"

    def _holds_numbers(self, name: str, cells: pa.Array, numbers: Numbers) -> bool:
        values = next(iter(numbers.readings.values()))
        is_number = np.isfinite(values)
        is_other = ~is_number & ~numbers.missing
        if not is_number.any():
            return not is_other.any()
        if is_other.sum() > is_number.sum() and (
            len(cells.filter(is_other).unique()) >= len(np.unique(values[is_number]))
        ):
            cell = self._cell(name, cells, int(is_number.argmax()))
            self.notes.append(Note(f"{cell}, but mostly words: it is read as text.", True))
            return False
        if not numbers.mark and (code := _first_code(cells, values)) is not None:
            cell = self._cell(name, cells, code)
            self.notes.append(Note(f"{cell}, which looks like a code: it is kept as text."))
            return False
        return True

    def _numbers(self, name: str, cells: pa.Array, numbers: Numbers, marks: set[str]) -> Array:
        mark = numbers.mark or "."
        if (doubtful := numbers.doubtful).size:
            mark = self._settle_mark(name, cells, int(doubtful[0]), marks)
        values = numbers.readings[mark]
        if numbers.unit:
            reading = "percentages, read as fractions" if numbers.unit == "%" else numbers.unit
            self.notes.append(Note(f"Column {quoted(name)} is in {reading}."))
        if (stray := np.flatnonzero(np.isnan(values) & ~numbers.missing)).size:
            cause = f"{self._cell(name, cells, int(stray[0]))}, which is not a number like the rest"
            if stray.size > 1:
                cause += f" (see also {name_rows(self.rows[stray[1:]].tolist())})"
            if self.options.get("stray") != "missing":
                raise AmbiguousTableError(f"{cause}.", self._ways_round(name, int(stray[0])))
            self.notes.append(Note(f"{cause}: counted as missing."))
        return values

    def _ways_round(self, name: str, index: int) -> dict[str, Options]:
        as_text = [*self.options.get("text_columns", ()), name]
        choices = {
            "Count such cells as missing": Options(stray="missing"),
            "Read the column as text": Options(text_columns=as_text),
        }
        if index < 10:
            row = int(self.rows[index])
            choices[f"Row {row} holds the names"] = Options(header_row=row)
        return choices

    def _settle_mark(self, name: str, cells: pa.Array, index: int, marks: set[str]) -> str:
        """Is the mark in 1,234 or 1.234 decimal, when its own column does not tell?"""
        if "decimal" in self.options:
            return self.options["decimal"]
        if len(marks) == 1:
            return next(iter(marks))
        seen = "," if "," in cells[index].as_py() else "."
        cell, word = self._cell(name, cells, index), "comma" if seen == "," else "point"
        if (seen, self.separator) == (".", ","):
            return seen
        if (seen == ",") == (self.separator == ";"):
            self.notes.append(Note(f"{cell}: its {word} is read as the decimal mark.", True))
            return seen
        raise AmbiguousTableError(
            f"{cell}, and nothing tells whether the {word} marks decimals or thousands.",
            {"Decimal comma": Options(decimal=","), "Decimal point": Options(decimal=".")},
        )

    def _dates(self, name: str, cells: pa.Array) -> "pd.Series[Any] | None":
        """Dates, or their text if they cannot all be read; None for any other column."""
        first = [cell for cell in cells[:100].to_pylist() if cell.lower() not in MISSING_NUMBER]
        matches = [match for cell in first if (match := _DATE.fullmatch(cell))]
        if 2 * len(matches) <= len(first):
            return None
        with suppress(pa.ArrowInvalid):  # the usual column: ISO dates, with no gap
            return pd.Series(pc.cast(cells, pa.timestamp("us")).to_numpy())
        encoded = cells.dictionary_encode()
        codes, text = encoded.indices.to_numpy(), _text(encoded.dictionary, MISSING_NUMBER)
        readings = [
            pd.to_datetime(text, format=pattern, errors="coerce", utc=True).dt.tz_localize(None)
            for pattern in _date_formats(matches[0], self.options.get("day_first"))
        ]
        whole = [dates for dates in readings if dates.count() == text.count()]
        if not whole:
            failed = max(readings, key=pd.Series.count).isna() & text.notna()
            cell = self._cell(name, cells, int(failed.to_numpy()[codes].argmax()))
            problem = f"{cell}, which is not a date like the rest"
        elif not whole[0].equals(whole[-1]):
            cell = self._cell(name, cells, cells.index(matches[0][0]).as_py())
            problem = f"{cell}, and no date tells whether the day comes first (option day_first)"
        else:
            return whole[0].dt.as_unit("us").take(codes).reset_index(drop=True)
        self.notes.append(Note(f"{problem}: it is kept as text.", True))
        return _text(cells)


def _date_formats(date: re.Match[str], day_first: bool | None) -> Iterator[str]:
    first, between, month, last, time = date.groups(default="")
    if len(first) == 4 and between == "-":
        yield "ISO8601"
        return
    clock = time and time[0] + ("%H:%M:%S" if time.count(":") > 1 else "%H:%M")
    year = "%Y" if len(last) == 4 else "%y"
    if len(first) == 4:
        orders = [("%Y", "%m", "%d")]
    elif month.isalpha():
        orders = [("%d", "%b", year)]
    else:
        both = {True: ("%d", "%m", year), False: ("%m", "%d", year)}
        orders = list(both.values()) if day_first is None else [both[bool(day_first)]]
    for order in orders:
        yield between.join(order) + clock


def _starts_with_letters(cells: pa.Array) -> bool:
    """Whether every cell does, which spares a column of names the search for numbers."""
    if not is_word(first := cells[0].as_py()) or not first[0].isalpha():
        return False
    return not pc.any(pc.match_substring_regex(cells, r"^[^\pL]")).as_py()


def _first_code(cells: pa.Array, values: Array) -> int | None:
    """Where a whole number would lose its leading zero or its last digits."""
    lengths = pc.binary_length(cells).to_numpy()
    too_few_digits = (values < _SMALLEST_OF_LENGTH.take(lengths, mode="clip")) & (values > 0)
    suspects = np.flatnonzero(too_few_digits | (values >= _FIRST_INEXACT))
    codes = suspects[flags(pc.ascii_is_decimal(cells.take(suspects)))]
    return int(codes[0]) if codes.size else None


def _text(cells: pa.Array, missing: tuple[str, ...] = MISSING) -> "pd.Series[str]":
    is_missing = pc.is_in(pc.ascii_lower(cells), pa.array(missing))
    return pd.Series(pc.if_else(is_missing, None, cells), dtype="str")
