"""Tables as CSV, in which text stays text."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from .numbers import Measured, Rounded

Cell = str | float | Measured | Rounded


def as_text(cell: object) -> object:
    """Keep a spreadsheet from running a text cell as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def frame_to_csv(frame: pd.DataFrame, decimal: str = ".") -> bytes:
    """Spreadsheets that write a decimal comma expect semicolons between the cells."""
    columns = [spelt(column, decimal) for _, column in frame.reset_index(drop=True).items()]
    return write_csv(columns, ";" if decimal == "," else ",")


def spelt(column: "pd.Series[Any]", decimal: str) -> "pd.Series[str]":
    """A column as the text that a spreadsheet reads back to the same values."""
    filled, kind = column.dropna(), column.dtype.kind
    if kind == "M":
        filled = filled.dt.round("ms").astype(str)  # with no time if all are at midnight
    elif kind == "m":
        filled = filled.dt.total_seconds().map(lambda seconds: clock(seconds, decimal))
    elif kind == "f":
        filled = filled.astype(str).str.removesuffix(".0").str.replace(".", decimal)
    else:
        filled = filled.astype(object).map(lambda cell: _spell(cell, decimal))
    return filled.astype(str).reindex(column.index, fill_value="")


def write_csv(columns: "list[pd.Series[str]]", separator: str) -> bytes:
    names = [str(as_text(str(column.name))) for column in columns]
    # With any other line end, a carriage return inside a cell is left unquoted.
    text = pd.concat(columns, axis="columns").to_csv(
        sep=separator, header=names, index=False, lineterminator="\r\n"
    )
    return text.encode("utf-8-sig")  # Excel needs the mark to read accents


def _spell(cell: object, decimal: str) -> str:
    return str(cell).replace(".", decimal) if isinstance(cell, float) else str(as_text(cell))


def clock(seconds: float, decimal: str) -> str:
    minutes, rest = divmod(round(abs(seconds), 3), 60)
    text = f"{'-' * (seconds < 0)}{minutes // 60:02.0f}:{minutes % 60:02.0f}:{rest:06.3f}"
    return text.removesuffix(".000").replace(".", decimal)


def in_full(cell: Cell) -> object:
    """A cell as JSON, with all its digits. A measurement is its value and its standard error."""
    if isinstance(cell, Measured):
        return [in_full(cell.value), in_full(cell.error)]
    value = cell.value if isinstance(cell, Rounded) else cell
    return value if isinstance(value, str) or math.isfinite(value) else None


def to_csv(
    columns: Sequence[str], rows: Sequence[Sequence[Any]], about: Mapping[str, str], decimal: str
) -> str:
    """Rows of `in_full`. What is said `about` them goes in last columns, under the names."""
    parts = []
    for name, *cells in zip(columns, *rows, strict=True):
        pairs = [cell if isinstance(cell, list) else [cell, None] for cell in cells]
        parts.append((name, [value for value, _ in pairs]))
        if any(isinstance(cell, list) for cell in cells):
            parts.append((f"{name} (standard error)", [error for _, error in pairs]))
    parts += [(name, [text]) for name, text in about.items() if text]
    frame = pd.concat([pd.Series(cells, name=name, dtype=object) for name, cells in parts], axis=1)
    return frame_to_csv(frame, decimal).decode()
