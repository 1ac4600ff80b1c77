"""Where the table comes from: a sample, a file or pasted cells, and how it is to be read."""

import threading
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, cast

import pandas as pd
import streamlit as st

import core
from core.plots import own_table as plots
from core.plots.exports import frame_to_csv
from core.plots.views import View
from core.tables.limits import MAX_MEGABYTES, MAX_ROWS
from core.tables.options import Options
from core.tables.reader import read_grid
from ui.compute.task import Private
from ui.host.uploads import BUDGET, refusing, upload_button
from ui.kit import address, captions
from ui.kit.board import board
from ui.kit.compute import compute
from ui.kit.panels import notice
from ui.kit.session import session
from ui.kit.widget import Event
from ui.labs.your_data.settings import NEW_TABLE, OWN, Upload
from ui.labs.your_data.settings import SETTINGS as settings
from ui.labs.your_data.tasks import Read, Reading, memory_to_read
from ui.site import layout, own_table

_ROWS = ("header_row", "first_row", "last_row")  # in the order in which they must come
_MOVE_COLUMNS = {"sheet", "separator", "header_row", "long_rows"}
_one_rewriting = threading.Lock()  # it takes as much memory as reading


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: Private[bytes] | None  # none for a sample
    options: Options = field(default_factory=Options)
    key: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def is_private(self) -> bool:
        return self.content is not None

    def code(self) -> str:
        path = repr(self.name) if self.is_private else f"core.sample_table({self.name!r})"
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        return f"table = core.read_table({path}{options})\n"


def current() -> Source | None:
    name = settings["table"]
    return session().own(Upload).source if name == OWN else Source(name, None, key=name)


def read() -> Read | None:
    """What has come of reading the current source, once it is read."""
    upload = session().own(Upload)
    if upload.has_changed:  # the panels off screen still hold the last table
        upload.has_changed = False
        st.rerun()
    if not (source := current()):
        return None
    if not source.content:
        return _sample(source.name)
    if found := compute(Reading(source.content, source.options)).last:
        try:
            BUDGET.allot(upload, found.memory)
        except core.InputError:
            _hold(None)
            with refusing("table"):
                raise
            return read()
    return found


@cache
def _sample(name: str) -> Read:
    return Read(Private(core.inspect_table(core.sample_table(name))))


def table() -> Private[core.Table] | None:
    """The current table, if nothing stands in its way."""
    with suppress(core.InputError):
        if found := read():
            return found.table
    return None


def table_or_obstacle() -> Private[core.Table] | None:
    """The current table. If something stands in its way, that is shown instead."""
    if (found := read()) and found.table:
        return found.table
    if not (source := current()):
        notice(
            f"Upload a file or paste cells: up to {MAX_MEGABYTES} MB and {MAX_ROWS:,} rows. "
            "Your table stays in the server’s memory, for you alone, and is dropped when you "
            "reload or leave.",
            "info",
        )
    elif not found:
        board("your-data", status="Reading…")
    else:
        question = found.obstacle if isinstance(found.obstacle, core.AmbiguousTableError) else None
        views = [plots.question(source.name, question)] if question else []
        if not question:
            notice(f"“{source.name}” was not read. {found.obstacle}")
        views += [plots.file_rows(found.rows, None, source.options)] if found.rows else []
        mending_board("question", views, list(question.choices.values()) if question else [])
    return None


def mending_board(key: str, views: Sequence[View], answers: Sequence[Options]) -> None:
    """A board whose buttons pick one of `answers`, or point at a row of the file."""

    def pick(event: Event) -> None:
        what, _, number = str(event["pick"]).partition(" ")
        if what in _ROWS:
            is_set = (source := current()) and source.options.get(what) == int(number)
            change_options({what: None if is_set else int(number)})
        elif int(number) < len(answers):
            change_options(dict(answers[int(number)]))

    board(key, *views, on_pick=pick)


def change_options(changes: dict[str, Any]) -> None:
    """Read the visitor's file again. An option set to None is left to the reader."""
    if not (source := session().own(Upload).source):
        return
    kept = {} if "sheet" in changes else source.options  # another sheet is another table
    options = {name: value for name, value in {**kept, **changes}.items() if value is not None}
    header, first, last = (options.get(name) for name in _ROWS)
    places = [row for row in (header and header + 0.5, first, last) if row]
    if places != sorted(places):  # the row just pointed at overrules the others
        options = {name: options[name] for name in options if name in changes or name not in _ROWS}
    with refusing("table"):
        _hold(replace(source, options=cast(Options, options), key=uuid.uuid4().hex))
        settings.update(**NEW_TABLE if changes.keys() & _MOVE_COLUMNS else {})


def controls() -> None:
    settings.controls("table")
    is_hidden = address.presenting() or not address.offers("table")
    if is_hidden and settings["table"] != OWN:  # a link cannot carry a table of one's own
        return
    upload_button("table", "Upload CSV, text or Excel", _take, megabytes=MAX_MEGABYTES)
    with st.container(horizontal=True, gap="xsmall"):
        with st.popover("Paste cells", key="paste"), st.form("paste-form", True, border=False):
            st.text_area("Cells copied from a spreadsheet, names first", key="pasted", height=180)
            st.form_submit_button("Read the cells", on_click=_take_pasted)
        has_table = bool(session().own(Upload).source)
        if has_table and st.button("Forget", help="Remove your table from the server now."):
            _hold(None)
            settings.update(table=settings.fields["table"].default)
            session().forget()
            st.rerun()


def _take(name: str, content: bytes) -> None:
    _hold(Source(name, Private(content)))
    settings.update(table=OWN, **NEW_TABLE)


def _take_pasted() -> None:
    text, st.session_state["pasted"] = st.session_state["pasted"], ""
    with refusing("table"):
        if not text.strip():
            raise core.InputError("The box is empty: paste cells into it first.")
        _take("pasted.txt", text.encode(errors="replace"))


def _hold(source: Source | None) -> None:
    """Make `source` the visitor's file, if there is room, and let go of the last one."""
    upload = session().own(Upload)
    BUDGET.allot(upload, memory_to_read(source.content.value) if source and source.content else 0)
    upload.source, upload.has_changed = source, True
    own_table.choose(None)


def download_predictions(added: Callable[[], pd.DataFrame]) -> None:
    """The table itself, with the columns that `added` makes, which are indexed like its frame."""
    if not (source := current()) or not (found := table()):
        return
    known, decimal = found.value, captions.decimal_mark()

    def write() -> bytes:
        with _one_rewriting:
            if source.content and known.separator:
                grid = read_grid(source.content.value, source.options)
                return plots.as_it_came(known, grid, added())
            return frame_to_csv(pd.concat([known.frame, added()], axis="columns"), decimal)

    # Streamlit tells large downloads apart by a sample of their bytes, and by their names.
    name = f"predictions-{source.key[:8]}.csv"
    layout.download("Download the rows and predictions as CSV", name, write)
