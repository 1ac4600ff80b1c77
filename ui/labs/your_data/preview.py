"""What was read from a file, the questions that it raises, and the options that settle them."""

from collections.abc import Callable
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import core
from core.analysis.roles import Roles
from core.plots.exports import Cell
from core.plots.numbers import Rounded
from core.plots.views import Markup, Table
from core.tables.limits import ROW_NUMBER
from core.tables.options import SEPARATORS
from ui.kit.board import board
from ui.kit.widget import Event
from ui.labs.your_data.settings import CREDITS, TABLES
from ui.labs.your_data.source import Source, change_options, current
from ui.labs.your_data.source import table as current_table

_FIRST_ROWS, _FIRST_COLUMNS, _LONGEST_CELL = 8, 30, 40
_MOST_NOTES = 20
_FOUND = "From the file"
_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "separator": (
        "Separator",
        {_FOUND: None} | {n.title(): mark for mark, n in SEPARATORS.items()},
    ),
    "decimal": ("Decimal mark, if in doubt", {_FOUND: None, "Comma": ",", "Point": "."}),
    "day_first": ("Dates", {_FOUND: None, "Day first": True, "Month first": False}),
    "stray": ("Words among numbers", {"Ask": None, "Count as missing": "missing"}),
    "keep_footer": ("Totals at the foot", {"Leave out": None, "Keep as data": True}),
    "encoding": (
        "Encoding",
        {_FOUND: None, "UTF-8": "utf-8", "UTF-16": "utf-16", "Windows-1252": "cp1252"}
        | {"Macintosh": "mac_roman", "MS-DOS": "cp850"},
    ),
}


def show(roles: Roles) -> None:
    if not (source := current()):
        return
    st.header("What was read", anchor=False)
    table = read.value if (read := current_table(quietly=True)) else None
    if source.is_private:
        options_controls(source, table)
    if table:
        board("preview", account(table), column_table(table, roles), first_rows(table))


def ask(question: core.AmbiguousTableError) -> None:
    answers = list(question.choices.values())

    def answer(event: Event) -> None:
        change_options(dict(answers[int(event["pick"])]))

    buttons = "".join(
        f'<button type="button" data-pick="{index}">{escape(reading)}</button>'
        for index, reading in enumerate(question.choices)
    )
    cause = f'<p class="notice warning" role="alert">{escape(question.cause)}</p>'
    markup = f'{cause}<div class="answers">{buttons}</div>'
    board("question", Markup("question", "", markup), on_pick=answer)


def summary(source: Source, table: core.Table, used: int) -> str:
    """One line: the rows used and left out."""
    left_out = len(table.left_out) + len(table.frame) - used
    name = source.name if source.is_private else TABLES[source.name]
    origin = "" if source.is_private else f" Data: {CREDITS[source.name]}."
    why = f" ({', '.join(dict.fromkeys(table.left_out.values()))})" * (
        left_out == len(table.left_out) > 0
    )
    line = f"{name}: {used:,} rows used, {left_out:,} left out{why}.{origin}"
    if warnings := [note.text for note in table.notes if note.warning]:
        line += f" {warnings[0]}" + " More notes are below." * (len(warnings) > 1)
    return line


def account(table: core.Table) -> Markup:
    """How the file was read, and every reason for leaving a row out."""
    form = (
        f"sheet “{table.sheet}”"
        if table.sheet
        else f"{table.encoding.upper()} text, separated by {SEPARATORS[table.separator]}s"
    )
    names = f", with the names in row {table.header_row}" if table.header_row else ""
    rows, columns = table.frame.shape
    lines = [f"{rows:,} rows and {columns:,} columns, read from {form}{names}."]
    notes = sorted(table.notes, key=lambda note: not note.warning)
    lines += [note.text for note in notes[:_MOST_NOTES]]
    if len(notes) > _MOST_NOTES:
        lines.append(
            f"And {len(notes) - _MOST_NOTES:,} more notes, which core.inspect_table lists."
        )
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    return Markup("account", "", f'<ul class="account">{items}</ul>')


def column_table(table: core.Table, roles: Roles) -> Table:
    role = dict.fromkeys(roles.inputs, "input") | {roles.target: "target"}
    rows: list[list[Cell]] = [
        [name, kind, missing, role.get(name, "")]
        for name, kind, missing in table.columns.itertuples()
    ]
    return Table("columns", "Columns", ["Name", "Type", "Missing", "Used as"], rows, span=5)


def first_rows(table: core.Table) -> Table:
    head = table.frame.iloc[:_FIRST_ROWS, :_FIRST_COLUMNS]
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
    return f"{cell[:_LONGEST_CELL]}…" if len(str(cell)) > _LONGEST_CELL else cell


def options_controls(source: Source, table: core.Table | None) -> None:
    """Without a table, the options that need its sheets or names offer only what is set."""
    given: dict[str, Any] = dict(source.options)

    def bound(name: str, value: object, read: Callable[[Any], Any]) -> dict[str, Any]:
        """The arguments that tie a widget to an option."""
        key = f"own-option-{name}"
        st.session_state[key] = value
        return {
            "key": key,
            "on_change": lambda: change_options({name: read(st.session_state[key])}),
        }

    with st.expander("Reading options"), st.container(horizontal=True, key="reading-options"):
        if sheet := table.sheet if table else given.get("sheet"):
            sheets = table.sheets if table else [sheet]  # clearing it asks for a sheet again
            st.selectbox("Sheet", sheets, index=None, **bound("sheet", sheet, lambda name: name))
        st.number_input(
            "Row of names (0: none)",
            int(ROW_NUMBER.low),
            int(ROW_NUMBER.high),
            value=None,
            placeholder=_FOUND,
            **bound("header_row", given.get("header_row"), lambda row: row),
        )
        for name, (label, values) in _OPTIONS.items():
            word = next(word for word, value in values.items() if value == given.get(name))
            st.selectbox(label, list(values), **bound(name, word, values.get))
        for name, label in (
            ("text_columns", "Read as text"),
            ("number_columns", "Read as numbers"),
        ):
            chosen = list(given.get(name, ()))
            names = list(table.frame.columns) if table else chosen
            st.multiselect(label, names, **bound(name, chosen, lambda names: names or None))
