"""The type of each column: numbers, dates, times or text. Nothing changes type without a word."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..arrays import Array
from ..limits import check_choice, name_rows, quoted
from .cells import Cells
from .numbers import Numbers
from .options import ROW_NAMES, AmbiguousTableError, Note, Options
from .spellings import DATE, GAP, MEASURE, MISSING, TIME, WORD
from .times import read_dates, read_times

_MARKS = {"Decimal comma": Options(decimal=","), "Decimal point": Options(decimal=".")}
_ORDERS = {"Day first": Options(day_first=True), "Month first": Options(day_first=False)}


class Columns:
    """The columns of one table. `rows` holds the row number of each cell, for messages."""

    def __init__(self, cells: dict[str, Cells], rows: Array, separator: str, options: Options):
        self.cells, self.rows, self.separator, self.options = cells, rows, separator, options
        self.notes, self.as_text = list[Note](), options.get("text_columns", ())
        self.numbers = cache(lambda name: Numbers(cells[name]))

    def read(self) -> pd.DataFrame:
        as_numbers = self.options.get("number_columns", ())
        for name in (*self.as_text, *as_numbers):
            check_choice("Each of text_columns and number_columns", name, self.cells)
        typed = {name: None if name in as_numbers else self._other(name) for name in self.cells}
        numeric = {name: self.numbers(name) for name in typed if typed[name] is None}
        self.marks = {numbers.mark for numbers in numeric.values() if numbers.mark}
        frame = pd.DataFrame(typed | {name: self._values(name) for name in numeric})
        frame.attrs["units"] = {name: found.unit for name, found in numeric.items() if found.unit}
        return frame.set_axis(pd.Index(self.rows, name="row"))

    def _first(self, name: str, where: Array) -> str:
        cell = self.cells[name].text[index := where.argmax()].as_py()
        return f"Column {quoted(name)} has {quoted(cell)} in row {self.rows[index]}"

    def _text(self, name: str, note: Note | None = None) -> "pd.Series[str]":
        self.notes += [note] if note else []
        cells = self.cells[name]
        return pd.Series(pc.if_else(cells.match(MISSING), None, cells.text), dtype="str")

    def _other(self, name: str) -> Any:
        """A column of text, dates or times; None for one of numbers."""
        cells = self.cells[name]
        counts = np.bincount(cells.kinds, minlength=TIME + 1)
        if name in (ROW_NAMES, *self.as_text):
            return self._text(name)
        if 2 * counts[DATE:].max() > counts[WORD:].sum():
            return self._moments(name, cells, "date" if counts[DATE] > counts[TIME] else "time")
        is_number = np.isfinite(values := self.numbers(name).values)
        others = cells.text.filter(~is_number & (cells.kinds > GAP))
        if len(others) > is_number.sum() and len(others.unique()) >= len({*values[is_number]}):
            note = Note(f"{self._first(name, is_number)}, but mostly words: it is text.", True)
            if counts[MEASURE] == len(others):
                return self._text(name, Note(f"Column {quoted(name)} has no one unit: it is text."))
            return self._text(name, note if is_number.any() else None)
        is_code = cells.match(r"0\d+") | (cells.match(r"\d+") & (values >= 2**53))
        if is_code.any() and not self.numbers(name).mark:
            code = f"{self._first(name, is_code)}, which looks like a code: it is kept as text."
            return self._text(name, Note(code))
        return None

    def _values(self, name: str) -> Array:
        values, *others = (numbers := self.numbers(name)).readings.values()
        if others:
            values = numbers.readings[self._settle_mark(name, abs(values - others[0]) > 0)]
        if numbers.unit:
            reading = "percentages, read as fractions" if numbers.unit == "%" else numbers.unit
            self.notes.append(Note(f"Column {quoted(name)} is in {reading}."))
        if question := self._strays(name, np.isnan(values), "number"):
            raise question
        return values

    def _strays(self, name: str, is_unread: Array, kind: str) -> AmbiguousTableError | None:
        is_stray = is_unread & (self.cells[name].kinds > GAP)
        if not (stray := self.rows[is_stray].tolist()):
            return None
        cause = f"{self._first(name, is_stray)}, which is not a {kind} like the rest"
        cause += f" (see also {name_rows(stray[1:])})" if stray[1:] else ""
        if self.options.get("stray") == "missing":
            self.notes.append(Note(f"{cause}: counted as missing."))
            return None
        choices = {"Count such cells as missing": Options(stray="missing")}
        choices["Read the column as text"] = Options(text_columns=[*self.as_text, name])
        above, (_, *below) = (part.tolist() for part in np.split(self.rows, [is_stray.argmax()]))
        if len(above) < min(10, len(below)):
            choices[f"Row {stray[0]} holds the names"] = Options(header_row=stray[0])
            choices[f"The data starts at row {below[0]}"] = Options(first_row=below[0])
        if above and (len(below) < min(10, len(above)) or above[-1] < stray[0] - 1):
            choices[f"The data ends at row {above[-1]}"] = Options(last_row=above[-1])
        return AmbiguousTableError(f"{cause}.", choices)

    def _settle_mark(self, name: str, differs: Array) -> str:
        """Is the mark in 1,234 or 1.234 decimal, when its own column does not tell?"""
        shown = self.marks if self.separator else self.marks - {"."}  # a workbook's own numbers
        if "decimal" in self.options or len(shown) == 1:
            return self.options.get("decimal") or max(shown)
        seen = "," if self.cells[name].match(".*,.*")[differs.argmax()] else "."
        cell, word = self._first(name, differs), "comma" if seen == "," else "point"
        if (seen == ",") != (self.separator == ";"):
            doubt = f"{cell}, and nothing tells whether the {word} marks decimals or thousands."
            raise AmbiguousTableError(doubt, _MARKS)
        if self.separator not in (",", " "):
            self.notes += [Note(f"{cell}: its {word} is read as the decimal mark.", True, _MARKS)]
        return seen

    def _moments(self, name: str, cells: Cells, kind: str) -> Any:
        """Dates or times; or their text, with a note, if they cannot all be read in one way."""
        orders = [self.options["day_first"]] if "day_first" in self.options else [True, False]
        orders = orders if cells.match(r"\d\d?\D\d\d?\D.*").any() else [True]
        readings = [read_dates(cells, o) if kind == "date" else read_times(cells) for o in orders]
        fewest = min(np.isnat(reading).sum() for reading in readings)
        values, *others = (reading for reading in readings if np.isnat(reading).sum() == fewest)
        if others and (differs := (values != others[0]) & ~np.isnat(values)).any():
            cause = f"{self._first(name, differs)}, and no date tells whether the day comes first"
            return self._text(name, Note(f"{cause} (option day_first): it is text.", True, _ORDERS))
        if question := self._strays(name, np.isnat(values), kind):
            return self._text(name, Note(f"{question.cause} It is text.", True, question.choices))
        return values
