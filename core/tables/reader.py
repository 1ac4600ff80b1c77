"""From a user's file to a typed table, with an account of everything that was left out."""

import warnings
from dataclasses import dataclass
from typing import Any, Unpack

import pandas as pd

from ..files import Source, read_bytes
from .cells import Note
from .columns import ColumnReader
from .delimited import read_delimited
from .layout import find_layout
from .limits import MAX_MEGABYTES
from .options import Options, check_options
from .workbook import XLS_SIGNATURE, XLSX_SIGNATURE, read_xls, read_xlsx


class TableWarning(UserWarning):
    """`read_table` left something out, or chose one reading of a file."""


@dataclass(frozen=True, eq=False)
class Table:
    """What was read. Rows are numbered as in a spreadsheet, and `frame` is indexed by them."""

    frame: pd.DataFrame
    header_row: int  # 0 if the file has none
    left_out: dict[int, str]  # the rows that are neither names, data nor empty, with the reason
    notes: list[Note]
    separator: str  # of a text file, like `encoding`
    encoding: str
    sheet: str  # of a workbook, like `sheets`
    sheets: tuple[str, ...]

    @property
    def columns(self) -> pd.DataFrame:
        """Each column's `type` (number, date or text) and its count of `missing` cells."""
        types = [column_type(column) for _, column in self.frame.items()]
        return pd.DataFrame({"type": types, "missing": self.frame.isna().sum()})


def column_type(column: "pd.Series[Any]") -> str:
    if pd.api.types.is_datetime64_any_dtype(column):
        return "date"
    return "number" if pd.api.types.is_numeric_dtype(column) else "text"


def inspect_table(source: Source, **options: Unpack[Options]) -> Table:
    """Read a CSV, TSV or Excel file from a path, bytes or a file object, and say how."""
    check_options(options)
    data = read_bytes(source, MAX_MEGABYTES)
    read = {XLSX_SIGNATURE: read_xlsx, XLS_SIGNATURE: read_xls}.get(data[:4], read_delimited)
    grid = read(data, options)
    layout = find_layout(grid, options)
    rows = layout.rows
    is_unbroken = rows[-1] - rows[0] + 1 == len(rows)
    columns = {name: grid.columns[position] for name, position in layout.columns.items()}
    reader = ColumnReader(rows + 1, grid.separator, options)
    frame = reader.read(
        {
            name: cells.slice(rows[0], len(rows)) if is_unbroken else cells.take(rows)
            for name, cells in columns.items()
        }
    )
    return Table(
        frame.set_axis(pd.Index(rows + 1, name="row")),
        layout.header_row,
        layout.left_out,
        layout.notes + reader.notes,
        grid.separator,
        grid.encoding,
        grid.sheet,
        grid.sheets,
    )


def read_table(source: Source, **options: Unpack[Options]) -> pd.DataFrame:
    """The table in a CSV, TSV or Excel file. Numbers are floats, and missing cells are NaN.

    A file that reads in several ways raises `AmbiguousTableError`, which names the options that
    settle it. Anything left out that could be data is reported by a `TableWarning`.
    """
    table = inspect_table(source, **options)
    for note in table.notes:
        if note.warning:
            warnings.warn(note.text, TableWarning, stacklevel=2)
    return table.frame.reset_index(drop=True)
