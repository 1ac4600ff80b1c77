"""Where the table comes from: a sample, a file or pasted cells, and how it is to be read."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, cast

import streamlit as st

import core
from core.limits import InputError
from core.tables.limits import MAX_MEGABYTES
from core.tables.options import Options
from ui import jobs
from ui.host.uploads import upload_button
from ui.kit import address, panels
from ui.kit.session import session
from ui.labs.your_data.settings import OWN
from ui.labs.your_data.settings import SETTINGS as settings
from ui.site import own_table

READING, FITTING, APPLYING = "own-reading", "own-fitting", "own-applying"  # job slots
LOADED = "own-network"  # a saved network that the visitor is trying
_TYPES = ["csv", "tsv", "txt", "xlsx", "xlsm", "xls"]


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: bytes | None  # none for a sample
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
    return st.session_state.get("own-source") if name == OWN else Source(name, None, key=name)


def read(source: Source) -> core.Table | core.AmbiguousTableError | str:
    """The table, a question about it, or a line that says what is awaited."""
    if source.content is None:
        return _sample(source.name)
    arguments = source.content, source.options
    progress = jobs.follow(READING, read_job, *arguments, private=True, key=source.key, wait=0.15)
    return progress.items[0] if progress.items else progress.status("Reading")


def table_or_none(source: Source) -> core.Table | None:
    """For the panels that leave questions and refusals to the main one."""
    try:
        table = read(source)
    except InputError:
        return None
    return table if isinstance(table, core.Table) else None


def read_job(content: bytes, options: Options) -> Iterator[core.Table | core.AmbiguousTableError]:
    try:
        yield core.inspect_table(content, **options)
    except core.AmbiguousTableError as question:
        yield question


@cache
def _sample(name: str) -> core.Table:
    return core.inspect_table(core.sample_table(name))


def change_options(changes: dict[str, Any]) -> None:
    """Read the visitor's file again. An option set to None is left to the reader."""
    source: Source = st.session_state["own-source"]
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
        has_table = bool(st.session_state.get("own-source"))
        if has_table and st.button("Forget", help="Remove your table from the server now."):
            _forget()


def _take(name: str, content: bytes) -> None:
    _hold(Source(name, content))
    settings.update(table=OWN)


def _take_pasted() -> None:
    _take("pasted.txt", st.session_state["pasted"].encode(errors="replace"))
    st.session_state["pasted"] = ""


def _forget() -> None:
    _hold(None)
    st.session_state.pop(LOADED, None)
    settings.update(table=settings.fields["table"].default)
    st.rerun()  # the panels off screen hold it too, in their download buttons


def _hold(source: Source | None) -> None:
    """Make `source` the visitor's file, and let go of all that came from the last one."""
    st.session_state["own-source"] = source
    own_table.choose(None)
    jobs.cancel_private()
    session().forget()
    panels.touch()
