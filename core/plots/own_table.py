"""A user's own table: how it was read, and the file again with columns added."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..analysis.roles import Roles
from ..tables import reader
from ..tables.cells import Grid
from ..tables.options import SEPARATORS, AmbiguousTableError, Options
from ..tables.spellings import EMPTY, WORD
from .exports import Cell, as_text, clock, spelt, write_csv
from .numbers import Rounded
from .views import Markup, Table

_FIRST_ROWS, _MOST_COLUMNS, _LONGEST_CELL, _MOST_NOTES = 8, 30, 40, 20
_POINTERS = {
    "header_row": ("Names", "holds the names"),
    "first_row": ("First", "is the first row of data"),
    "last_row": ("Last", "is the last row of data"),
}


def question(file_name: str, asked: AmbiguousTableError) -> Markup:
    """A button picks "answer i", for the i-th of the choices."""
    markup = (
        f'<div class="notice question" role="status"><h3>A question about {escape(file_name)}</h3>'
        f"<p>{escape(asked.cause)} How should it be read?</p>{_answers(asked.choices, 0)}</div>"
    )
    return Markup("question", "", markup)


def _answers(choices: dict[str, Options], start: int) -> str:
    buttons = "".join(
        f'<button type="button" data-pick="answer {index}">{escape(reading)}</button>'
        for index, reading in enumerate(choices, start)
    )
    return f'<div class="answers">{buttons}</div>' if buttons else ""


def account(table: reader.Table) -> tuple[Markup, list[Options]]:
    """How the file was read, and the other readings that its buttons offer."""
    form = f"sheet “{table.sheet}”"
    if table.separator:
        form = f"{table.encoding.upper()} text, separated by {SEPARATORS[table.separator]}s"
    names = f", with the names in row {table.header_row}" if table.header_row else ""
    rows, columns = table.frame.shape
    lines = [escape(f"{rows:,} rows and {columns:,} columns, read from {form}{names}.")]
    notes, answers = sorted(table.notes, key=lambda note: not note.warning), list[Options]()
    for note in notes[:_MOST_NOTES]:
        lines.append(escape(note.text) + _answers(note.choices, len(answers)))
        answers += note.choices.values()
    if more := len(notes[_MOST_NOTES:]):
        lines.append(f"And {more:,} more notes, which core.inspect_table lists.")
    items = "".join(f"<li>{line}</li>" for line in lines)
    return Markup("account", "", f'<ul class="account">{items}</ul>'), answers


def column_table(table: reader.Table, roles: Roles) -> Table:
    role = dict.fromkeys(roles.inputs, "input") | {roles.target: "target"}
    rows: list[list[Cell]] = [
        [name, kind, missing, role.get(name, "")]
        for name, kind, missing in table.columns.itertuples()
    ]
    return Table("columns", "Columns", ["Name", "Type", "Missing", "Used as"], rows, span=5)


def first_rows(table: reader.Table) -> Table:
    head = table.frame.iloc[:_FIRST_ROWS, :_MOST_COLUMNS]
    rows = [[_as_read(cell) for cell in row] for row in head.itertuples()]
    hidden = table.frame.shape[1] - head.shape[1]
    note = f"{hidden:,} more columns are not shown." if hidden else ""
    return Table("first-rows", "First rows", ["Row", *head.columns], rows, span=7, note=note)


def _as_read(cell: Any) -> Cell:
    """A number keeps all its digits here, so that it can be checked against the file."""
    if pd.isna(cell):
        return ""
    if isinstance(cell, float):
        digits = np.format_float_positional(cell, 12, fractional=False, trim="-")
        return Rounded(cell, len(digits.partition(".")[2])) if len(digits) < 20 else cell
    if isinstance(cell, pd.Timestamp):
        return str(cell).removesuffix(" 00:00:00")
    if isinstance(cell, pd.Timedelta):
        return clock(cell.total_seconds(), ".")
    return _shortened(cell) if isinstance(cell, str) else cell


def _shortened(text: str) -> str:
    return f"{text[:_LONGEST_CELL]}…" if len(text) > _LONGEST_CELL else text


def excerpt(grid: Grid, table: reader.Table | None) -> dict[int, list[str]]:
    """The rows where a table could begin or end, by number. A gap is a row with no cells."""
    count = len(grid.numbers)
    spans = [(0, 70), (count - 10, count)]
    if table:
        edges = [table.header_row, *table.frame.index[[0, -1]]]
        spans = [(0, 3), *((row - 5, row + 7) for row in grid.numbers.searchsorted(edges))]
    shown = {row for span in spans for row in range(*span) if 0 <= row < count} | {count - 1}
    gaps = {row + 1 for row in shown if row + 1 < count} - shown
    cells = {row: [_shortened(c.strip()) for c in grid.row(row)[:_MOST_COLUMNS]] for row in shown}
    return {int(grid.numbers[row]): cells.get(row, []) for row in sorted(shown | gaps)}


def file_rows(rows: dict[int, list[str]], table: reader.Table | None, given: Options) -> Markup:
    """An `excerpt`, in which a button picks an option and a row, as in "last_row 12"."""
    marked: dict[str, object] = dict(given)
    if table:
        found = table.header_row, table.frame.index[0], table.frame.index[-1]
        marked = dict(zip(_POINTERS, found, strict=True))
    width, lines = max(map(len, rows.values())), []
    for number, cells in rows.items():
        if not cells:
            lines.append(f'<tr><td colspan="{width + 2}">⋮</td></tr>')
            continue
        buttons = "".join(
            f'<button type="button" data-pick="{name} {number}" aria-label="Row {number} {role}" '
            f'aria-pressed="{str(marked.get(name) == number).lower()}">{word}</button>'
            for name, (word, role) in _POINTERS.items()
        )
        texts = "".join(f"<td>{escape(cell)}</td>" for cell in cells + [""] * (width - len(cells)))
        style = ' class="left-out"' if table and number in table.left_out else ""
        lines.append(f'<tr{style}><th scope="row">{number}</th><td>{buttons}</td>{texts}</tr>')
    markup = f'<div class="scroller file-rows"><table>{"".join(lines)}</table></div>'
    title = "The file as it is: point at its row of names, or its first or last row of data"
    note = "Rows in italics are left out. " * bool(table and table.left_out)
    return Markup("file-rows", title, markup, note=f"{note}Press your choice again to undo it.")


def as_it_came(table: reader.Table, grid: Grid, added: pd.DataFrame) -> bytes:
    """The cells of a text file as they were written, with its separator and decimal mark.

    `added` is indexed like the table's frame, and may lack rows.
    """
    rows, columns = grid.numbers.searchsorted(table.frame.index), []
    for name, position in table.positions.items():
        cells = grid.column(position, rows)
        text = pd.Series(pc.if_else(cells.kinds == EMPTY, "", cells.text), dtype="str", name=name)
        is_text = (cells.kinds == WORD) | (reader.column_type(table.frame[name]) == "text")
        columns.append(text.mask(is_text, text[is_text].map(as_text)))
    decimal = table.decimal or ("," if table.separator == ";" else ".")
    added = added.reindex(table.frame.index).reset_index(drop=True)
    columns += [spelt(column, decimal) for _, column in added.items()]
    if table.separator == " ":  # where an empty cell would leave no trace
        columns = [column.replace("", "NA") for column in columns]
    return write_csv(columns, table.separator)
