"""Panels: parts of a page that rerun on their own, so that slow ones never hold up live ones.

A control reruns only the panel it is in. Once it is released, the other panels are out of date, and
each asks for its own rerun when it is on screen. A panel that waits for a job keeps asking.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from html import escape
from typing import Literal

import streamlit as st

from core.limits import InputError
from ui import site
from ui.widget import mount

Draw = Callable[[], None]


def main_panel(draw: Draw) -> Draw:
    """The panel of the main controls and picture, which presentation mode keeps."""
    name = draw.__name__

    @st.fragment
    @wraps(draw)
    def run() -> None:
        st.session_state["rerun-in"] = None
        with st.container(key=f"frame-{name}"):
            with st.container(), refusals():
                draw()
            revision = st.session_state.get("revision", 0)
            mount("panel", name, {"revision": revision, "rerunIn": st.session_state["rerun-in"]})

    return run


def panel(draw: Draw) -> Draw:
    """A further panel, which presentation mode leaves out."""
    return (lambda: None) if site.presenting() else main_panel(draw)


def touch() -> None:
    """Mark the other panels as out of date."""
    st.session_state["revision"] = st.session_state.get("revision", 0) + 1


def rerun_in(seconds: float) -> None:
    """Have the current panel run again."""
    st.session_state["rerun-in"] = min(seconds, st.session_state.get("rerun-in") or seconds)


def notice(text: str, kind: Literal["info", "warning"] = "warning") -> None:
    """Show a message as plain text, so that it may quote what a user typed."""
    role = "alert" if kind == "warning" else "status"
    st.html(f'<p class="notice {kind}" role="{role}">{escape(text)}</p>')


@contextmanager
def refusals() -> Iterator[None]:
    """Show the reason, here on the page, if the block refuses its input or fails."""
    try:
        yield
    except InputError as error:
        notice(str(error))
    except Exception:
        logging.getLogger(__name__).exception("A panel failed")
        notice("Something went wrong while drawing this. The server's log has the details.")
