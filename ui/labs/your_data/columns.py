"""Choosing the inputs and the target, which makes the table the visitor's own on every page."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

import core
from core.coding import MAX_CATEGORIES
from core.limits import InputError
from core.selection.limits import INPUTS
from core.tables.reader import column_type
from ui.kit import address
from ui.labs.your_data.settings import SETTINGS as settings
from ui.labs.your_data.source import Source
from ui.site import own_table
from ui.site.own_table import OwnTable

MOST_INPUTS = int(INPUTS.high)
_SOME_ROWS = 1000  # enough to suggest columns


@dataclass(frozen=True)
class Roles:
    inputs: list[str]
    target: str


def roles_in(table: core.Table) -> Roles:
    """The columns that the settings name, or else the last numeric one against the others."""
    names = list(table.frame.columns)
    if 0 < settings["target"] <= len(names):
        target = names[settings["target"] - 1]
    else:
        numeric = [name for name in names if column_type(table.frame[name]) == "number"]
        target = (numeric or names)[-1]
    if settings["inputs"] is None:
        return Roles(_suggested_inputs(table, target), target)
    chosen = [names[position - 1] for position in settings["inputs"] if position <= len(names)]
    return Roles([name for name in chosen if name != target][:MOST_INPUTS], target)


def _suggested_inputs(table: core.Table, target: str) -> list[str]:
    """Numbers if there are any, else dates, else categories; none constant or mostly missing."""
    usable: dict[str, list[str]] = {"number": [], "date": [], "text": []}
    for name in table.frame.columns[: 2 * MOST_INPUTS].difference([target], sort=False):
        column = table.frame[name].iloc[:: 1 + len(table.frame) // _SOME_ROWS]
        kind, variety = column_type(column), column.nunique()
        is_filled = 2 * column.count() > len(column)
        if is_filled and variety > 1 and (kind != "text" or variety <= MAX_CATEGORIES):
            usable[kind].append(name)
    return (usable["number"] or usable["date"] or usable["text"][:1])[:MOST_INPUTS]


def controls(table: core.Table, roles: Roles) -> None:
    """Streamlit's pickers, which can search a thousand names and show them as plain text."""
    names, state = list(table.frame.columns), st.session_state
    state["own-target"], state["own-inputs"] = roles.target, roles.inputs
    if address.offers("target"):
        st.selectbox("Target y", names, key="own-target", on_change=partial(_set_target, names))
    if address.offers("inputs"):
        st.multiselect(
            "Inputs x",
            [name for name in names if name != roles.target],
            key="own-inputs",
            on_change=partial(_set_inputs, names),
            max_selections=MOST_INPUTS,
            wrap=True,
        )


def _set_target(names: list[str]) -> None:
    settings.update(target=names.index(st.session_state["own-target"]) + 1)


def _set_inputs(names: list[str]) -> None:
    settings.update(inputs=tuple(names.index(name) + 1 for name in st.session_state["own-inputs"]))


def adopt(source: Source, table: core.Table, roles: Roles) -> OwnTable:
    """The examples for these roles, made once and offered to the other pages."""
    positions = [table.frame.columns.get_loc(name) for name in (*roles.inputs, roles.target)]
    key = f"{source.key}/{positions}"
    if (own := own_table.current()) and own.key == key:
        return own
    own_table.choose(None)
    if len(table.frame.columns) < 2:
        raise InputError(
            "The table has one column, and an input and a target take two. If the file has more, "
            "choose its separator under “Reading options” below."
        )
    if not roles.inputs:
        raise InputError("Choose at least one input.")
    examples = core.table_examples(table.frame, roles.inputs, roles.target)
    code = f"examples = core.table_examples(table, {roles.inputs!r}, {roles.target!r})\n"
    own_table.choose(own := OwnTable(source.name, examples, key, source.code() + code))
    return own
