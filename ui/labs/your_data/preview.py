"""What was read from a file, and the options that mend it."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

import core
from core.analysis.roles import Roles
from core.plots import own_table as plots
from core.tables.limits import ROW_NUMBER
from core.tables.options import SEPARATORS
from ui.kit.fields import Choice, Field, Several, Text
from ui.kit.session import session
from ui.kit.widget import Event, mount
from ui.labs.your_data import source
from ui.labs.your_data.settings import CREDITS, TABLES

_FOUND = "From the file"
_ROWS = {"header_row": "Row of names (0: none)", "first_row": "First row", "last_row": "Last row"}
_COLUMNS = {"text_columns": "Read as text", "number_columns": "Read as numbers"}
# Each option's label, and the words for its values.
_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "separator": ("Separator", {None: _FOUND} | {k: v.title() for k, v in SEPARATORS.items()}),
    "decimal": ("Decimal mark, if in doubt", {None: _FOUND, ",": "Comma", ".": "Point"}),
    "day_first": ("Dates", {None: _FOUND, True: "Day first", False: "Month first"}),
    "stray": ("Words among numbers", {None: "Ask", "missing": "Count as missing"}),
    "keep_footer": ("Totals and notes at the foot", {None: "Leave out", True: "Keep as data"}),
    "long_rows": (
        "Rows longer than the names",
        {None: "Ask", "keep": "Keep", "skip": "Leave out", "row_names": "Start with a label"},
    ),
    "encoding": (
        "Encoding",
        {None: _FOUND, "utf-8": "UTF-8", "utf-16": "UTF-16", "cp1252": "Windows, Western"}
        | {"cp1250": "Windows, Central European", "mac_roman": "Macintosh", "cp850": "MS-DOS"},
    ),
}


class _Problems(dict[str, str]):
    """Why what was typed for an option was not used."""


def show(roles: Roles) -> None:
    if not (origin := source.current()):
        return
    st.header("What was read", anchor=False)
    table = private.value if (private := source.table()) else None
    if origin.is_private:
        _option_controls(dict(origin.options), table)
    if table and (found := source.read()):
        account, answers = plots.account(table)
        views = [account, plots.column_table(table, roles), plots.first_rows(table)]
        views += [plots.file_rows(found.rows, table, origin.options)] if found.rows else []
        source.mending_board("preview", views, answers)


def summary(origin: source.Source, table: core.Table, used: int) -> str:
    """One line: the rows used and left out."""
    left_out = len(table.left_out) + len(table.frame) - used
    name = origin.name if origin.is_private else TABLES[origin.name]
    line = f"{name}: {used:,} rows used, {left_out:,} left out"
    if left_out == len(table.left_out) > 0:
        line += f" ({', '.join(dict.fromkeys(table.left_out.values()))})"
    line += "." if origin.is_private else f". Data: {CREDITS[origin.name]}."
    if warnings := [note.text for note in table.notes if note.warning]:
        line += f" {warnings[0]} See “What was read”, below."
    return line


def _option_controls(given: dict[str, Any], table: core.Table | None) -> None:
    """Without a table, the options that need its sheets or names offer only what is set."""
    choices = _CHOICES
    if sheet := given.setdefault("sheet", table.sheet if table else None):
        sheets = {name: name for name in (table.sheets if table else [sheet])}
        choices = {"sheet": ("Sheet", {None: "Ask"} | sheets), **_CHOICES}
    fields: dict[str, Field] = {
        name: Text(label, given.get(name, ""), _read_row) for name, label in _ROWS.items()
    }
    values = {name: list(words) for name, (_, words) in choices.items()}  # behind a list's places
    for name, (label, words) in choices.items():
        place = values[name].index(given.get(name))
        fields[name] = Choice(label, str(place), _by_place(words.values()))
    for name, label in _COLUMNS.items():
        chosen = given.get(name, [])
        values[name] = list(dict.fromkeys([*(table.frame.columns if table else ()), *chosen]))
        places = tuple(str(values[name].index(column)) for column in chosen)
        fields[name] = Several(label, places, _by_place(values[name]))
    problems = session().until_leaving(_Problems)

    def edit(event: Event) -> None:
        problems.clear()
        for name, text in event["edits"].items():
            try:
                value = fields[name].parse(text)
            except core.InputError:
                problems[name] = f"“{text[:40]}” was not used: give a row’s number, or nothing."
                continue
            if name in _COLUMNS:
                value = [values[name][int(place)] for place in value] or None
            source.change_options({name: values[name][int(value)] if name in choices else value})

    described = [
        kind.describe()
        | {"name": name, "text": kind.format(kind.default)}
        | {"folded": True, "error": problems.get(name, "")}
        for name, kind in fields.items()
    ]
    props = {"fields": described, "foldLabel": "Reading options", "columns": 3}
    mount("controls", "reading", props, edit)


def _by_place(words: Iterable[str]) -> dict[str, str]:
    return {str(place): word for place, word in enumerate(words)}


def _read_row(text: str) -> int | None:
    return ROW_NUMBER.check_int("a row", int(text)) if text.strip() else None
