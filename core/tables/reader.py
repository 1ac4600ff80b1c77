"""From a user's file to a typed table, with an account of everything that was left out."""

import warnings
from dataclasses import dataclass
from typing import Any, Unpack

import pandas as pd

from ..files import Source, read_bytes
from ..results import Result
from .cells import Grid
from .columns import Columns
from .delimited import read_delimited
from .layout import Layout
from .limits import MAX_MEGABYTES, check_extent
from .names import name_columns
from .options import Note, Options, check_options
from .summaries import count_summaries
from .workbook import XLS_SIGNATURE, XLSX_SIGNATURE, read_xls, read_xlsx


class TableWarning(UserWarning):
    """`read_table` left something out, or chose one reading of a file."""


@dataclass(frozen=True, eq=False, repr=False)
class Table(Result):
    """What was read. Rows are numbered as in a spreadsheet, and `frame` is indexed by them."""

    frame: pd.DataFrame  # its attrs["units"] has the unit removed from each column, if any
    header_row: int  # 0 if the file has none
    left_out: dict[int, str]  # the rows that are neither names, data nor empty, with the reason
    notes: list[Note]
    positions: dict[str, int]  # of the columns in the file, from 0
    decimal: str  # the mark, if the numbers show one
    separator: str  # of a text file, like `encoding`
    encoding: str
    sheet: str  # of a workbook, like `sheets`
    sheets: tuple[str, ...]

    @property
    def columns(self) -> pd.DataFrame:
        """Each column's `type` (number, date, time or text) and its count of `missing` cells."""
        types = [column_type(column) for _, column in self.frame.items()]
        return pd.DataFrame({"type": types, "missing": self.frame.isna().sum()})

    def to_frame(self) -> pd.DataFrame:
        """A copy of `frame`."""
        return self.frame.copy()

    def _headline(self) -> str:
        return f"{len(self.frame):,} rows read, and {len(self.left_out):,} left out"


def column_type(column: "pd.Series[Any]") -> str:
    other = "number" if pd.api.types.is_numeric_dtype(column) else "text"
    return {"M": "date", "m": "time"}.get(column.dtype.kind, other)


def read_grid(source: Source, options: Options) -> Grid:
    check_options(options)
    data = read_bytes(source, MAX_MEGABYTES)
    read = {XLSX_SIGNATURE: read_xlsx, XLS_SIGNATURE: read_xls}.get(data[:4], read_delimited)
    return read(data, options)


def find_table(grid: Grid, options: Options) -> Table:
    def read_columns() -> Columns:
        cells = {name: grid.column(i, layout.rows) for name, i in positions.items()}
        return Columns(cells, grid.numbers[layout.rows], grid.separator, options)

    positions = name_columns(layout := Layout(grid, options))
    columns = read_columns()
    if not options.get("keep_footer") and "last_row" not in options:
        numeric = [name for name, i in positions.items() if layout.of_values[i]][:30]
        if count := count_summaries(columns, numeric):
            layout.leave_out(layout.rows >= layout.rows[-count], "a total or summary")
            columns = read_columns()
    check_extent(len(layout.rows), len(positions), with_margins=False)
    frame, header = columns.read(), int(grid.numbers[layout.header]) if layout.header >= 0 else 0
    left_out, given = dict(sorted(layout.left_out.items())), str(options.get("decimal", ""))
    form = max(columns.marks, default=given), grid.separator, grid.encoding, grid.sheet, grid.sheets
    return Table(frame, header, left_out, layout.notes + columns.notes, positions, *form)


def inspect_table(source: Source, **options: Unpack[Options]) -> Table:
    """Read a text table or an Excel file from a path, bytes or a file object, and say how."""
    return find_table(read_grid(source, options), options)


def read_table(source: Source, **options: Unpack[Options]) -> pd.DataFrame:
    """The table in a text or Excel file. Numbers are floats, and missing cells are NaN.

    A file that reads in several ways raises `AmbiguousTableError`, which names the options that
    settle it. Anything left out that could be data is reported by a `TableWarning`.

    >>> core.read_table(b"dose;effect\\n1,5;2\\n2,5;4\\n")["dose"].tolist()
    [1.5, 2.5]
    """
    table = inspect_table(source, **options)
    for note in table.notes:
        if note.warning:
            warnings.warn(note.text, TableWarning, stacklevel=2)
    return table.frame.reset_index(drop=True)
