"""Where the table comes from: a sample, a file or pasted cells, and how it is to be read."""

import uuid
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, cast

import pandas as pd
import streamlit as st

import core
from core.limits import InputError
from core.tables.limits import MAX_MEGABYTES, MAX_ROWS
from core.tables.options import Options
from ui.compute.task import Private
from ui.host.uploads import upload_button
from ui.kit import address, panels
from ui.kit.board import board
from ui.kit.compute import compute
from ui.kit.session import session
from ui.labs.your_data.settings import OWN, Upload
from ui.labs.your_data.settings import SETTINGS as settings
from ui.labs.your_data.tasks import Reading
from ui.site import layout

_TYPES = ["csv", "tsv", "txt", "xlsx", "xlsm", "xls"]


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


def table(*, quietly: bool = False) -> Private[core.Table] | None:
    """The current table. Unless `quietly`, what stands in its way is shown instead."""
    from ui.labs.your_data import preview

    if not (source := current()):
        if not quietly:
            panels.notice(
                f"Upload a file or paste cells: up to {MAX_MEGABYTES} MB and {MAX_ROWS:,} rows. "
                "Your table stays in the server’s memory, for you alone, and is dropped when you "
                "reload or leave.",
                "info",
            )
        return None
    if source.content is None:
        return _sample(source.name)
    with suppress(InputError) if quietly else nullcontext():
        answer = compute(Reading(source.content, dict(source.options)))
        if isinstance(answer.last, Private):
            return answer.last
        if answer.last and not quietly:
            preview.ask(answer.last)
        elif not quietly:
            board("your-data", status=answer.status("Reading"))
    return None


def download_predictions(added: Callable[[], pd.DataFrame]) -> None:
    """`added` makes the new columns, indexed like the table's frame."""
    if (source := current()) and (read := table(quietly=True)):
        # Streamlit tells large downloads apart by a sample of their bytes, and by their names.
        layout.download_csv(
            "Download the rows and predictions as CSV",
            f"predictions-{source.key[:8]}.csv",
            lambda: pd.concat([read.value.frame, added()], axis="columns"),
        )


@cache
def _sample(name: str) -> Private[core.Table]:
    return Private(core.inspect_table(core.sample_table(name)))


def change_options(changes: dict[str, Any]) -> None:
    """Read the visitor's file again. An option set to None is left to the reader."""
    source: Source = session().own(Upload).source
    kept = {} if "sheet" in changes else source.options  # another sheet is another table
    options = {name: value for name, value in {**kept, **changes}.items() if value is not None}
    _hold(replace(source, options=cast(Options, options), key=uuid.uuid4().hex))
    if changes.keys() & {"sheet", "separator", "header_row"}:
        settings.update(table=OWN)


def controls() -> None:
    settings.controls("table")
    is_hidden = address.presenting() or not address.offers("table")
    if is_hidden and settings["table"] != OWN:  # a link cannot carry a table of one's own
        return
    upload_button("table", "Upload CSV, TSV or Excel", _take, types=_TYPES, megabytes=MAX_MEGABYTES)
    with st.container(horizontal=True, gap="xsmall"):
        with st.popover("Paste cells", key="paste"), st.form("paste-form", True, border=False):
            st.text_area("Cells copied from a spreadsheet, names first", key="pasted", height=180)
            st.form_submit_button("Read the cells", on_click=_take_pasted)
        has_table = bool(session().own(Upload).source)
        if has_table and st.button("Forget", help="Remove your table from the server now."):
            _forget()


def _take(name: str, content: bytes) -> None:
    _hold(Source(name, Private(content)))
    settings.update(table=OWN)


def _take_pasted() -> None:
    _take("pasted.txt", st.session_state["pasted"].encode(errors="replace"))
    st.session_state["pasted"] = ""


def _forget() -> None:
    _hold(None)
    settings.update(table=settings.fields["table"].default)
    st.rerun()  # the panels off screen hold it too, in their download buttons


def _hold(source: Source | None) -> None:
    """Make `source` the visitor's file, and let go of all that came from the last one."""
    session().own.clear()
    session().own(Upload).source = source
    panels.touch()
