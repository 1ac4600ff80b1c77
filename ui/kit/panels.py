"""Panels: parts of a page that rerun on their own, so that slow ones never hold up live ones.

A control reruns only the panel it is in. Once it is released, the other panels are out of date, and
each asks for its own rerun when it is on screen and the visitor has paused. The busier the server,
the longer that pause must be, so sliders come first. A panel that waits for a job keeps asking.
"""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from html import escape
from typing import Literal

import streamlit as st

from core.limits import InputError
from ui.kit import address
from ui.kit.widget import mount

Draw = Callable[[], None]

SHORTEST_PAUSE = 0.2  # lets a run of key presses end first
LONGEST_PAUSE = 2.0
_CHANGES_WHEN_FULL = 100  # by all visitors, within the longest pause
_changes: deque[float] = deque(maxlen=_CHANGES_WHEN_FULL)


def main_panel(draw: Draw) -> Draw:
    """The panel of the main controls and picture, which presentation mode keeps."""
    name = draw.__name__

    @st.fragment
    @wraps(draw)
    def run() -> None:
        st.session_state["rerun"] = {"rerunIn": None, "insists": False}
        with st.container(key=f"frame-{name}"):
            with st.container(), refusals():
                draw()
            props = {"revision": st.session_state.get("revision", 0), "pause": pause()}
            mount("panel", name, props | st.session_state["rerun"])

    return run


def panel(draw: Draw) -> Draw:
    """A further panel, which presentation mode leaves out."""
    return (lambda: None) if address.presenting() else main_panel(draw)


def touch() -> None:
    """Mark the other panels as out of date."""
    st.session_state["revision"] = st.session_state.get("revision", 0) + 1
    _changes.append(time.monotonic())


def pause() -> float:
    """The seconds that a visitor must rest before their other panels catch up."""
    since = time.monotonic() - LONGEST_PAUSE
    recent = sum(moment > since for moment in _changes.copy())
    return max(SHORTEST_PAUSE, LONGEST_PAUSE * recent / _CHANGES_WHEN_FULL)


def rerun_in(seconds: float, *, even_if_outdated: bool) -> None:
    """Have the current panel run again."""
    rerun = st.session_state["rerun"]
    rerun["rerunIn"] = min(seconds, rerun["rerunIn"] or seconds)
    rerun["insists"] |= even_if_outdated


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
