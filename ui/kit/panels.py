"""Panels: parts of a page that rerun on their own, so that slow ones never hold up live ones.

A control reruns only the panel it is in. The other panels are then out of date, and each asks for
its own rerun when it is on screen and the visitor has paused. The busier the server, the longer
that pause must be. A panel that waits for a task keeps asking for news, which takes no rerun.
"""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from html import escape
from typing import Literal

import streamlit as st

from core.limits import InputError
from ui.compute.jobs import PATIENCE_SECONDS, Asker
from ui.compute.pool import POOL
from ui.kit import address, drag
from ui.kit.compute import Drawing, asking
from ui.kit.fields import Labels
from ui.kit.session import session
from ui.kit.widget import Event, mount

Draw = Callable[[], None]

SHORTEST_PAUSE = 0.2  # lets a run of key presses end first
LONGEST_PAUSE = 2.0
_CHANGES_WHEN_FULL = 100  # by all visitors, within the longest pause
_SHORTEST_POLL = 0.1
_POLLS_A_SECOND = 60  # by all visitors together
_changes: deque[float] = deque(maxlen=_CHANGES_WHEN_FULL)


class _Askers(dict[str, Asker]):
    """By the name of their panel."""


class _MainControls(set[str]):
    """The settings that have a control in the main panel, as last drawn."""


@dataclass
class _Revision:
    number: int = 0


def main_panel(draw: Draw) -> Draw:
    """The panel of the main controls and picture, which presentation mode keeps."""
    return _panel(draw, is_main=True)


def panel(draw: Draw) -> Draw:
    """A further panel, which presentation mode leaves out."""
    run = _panel(draw, is_main=False)
    return lambda: None if address.presenting() else run()


def _panel(draw: Draw, *, is_main: bool) -> Draw:
    name = draw.__name__

    def asker() -> Asker:
        askers = session().until_leaving(_Askers)
        return askers.setdefault(name, Asker(session().turn, is_main, on_screen=is_main))

    def on_event(event: Event) -> None:
        asker().on_screen = bool(event.get("onScreen", True))

    @st.fragment
    @wraps(draw)
    def run() -> None:
        if is_main:
            main_controls().clear()
        with st.container(key=f"frame-{name}"):
            with st.container(), asking(asker()) as drawing, refusals():
                draw()

            def news(event: Event) -> bool:
                on_event(event)
                POOL.renew(drawing.asker)
                return drawing.has_news()

            session().services[f"news-{name}"] = news
            props = {"revision": session().lasting(_Revision).number, "pause": _pause()}
            poll = _poll_seconds(drawing) if drawing.awaited else None
            mount("panel", name, props | {"service": f"news-{name}", "poll": poll}, on_event)

    return run


def main_controls() -> set[str]:
    return session().until_leaving(_MainControls)


def touch() -> None:
    """Mark the other panels as out of date."""
    session().lasting(_Revision).number += 1
    _changes.append(time.monotonic())


def _pause() -> float:
    """The seconds that a visitor must rest before their other panels catch up."""
    since = time.monotonic() - LONGEST_PAUSE
    recent = sum(moment > since for moment in _changes.copy())
    return max(SHORTEST_PAUSE, LONGEST_PAUSE * recent / _CHANGES_WHEN_FULL)


def _poll_seconds(drawing: Drawing) -> float:
    """Short for a main picture, and otherwise longer when many are asking."""
    if drawing.asker.is_main and drawing.awaited.get(drawing.asker.jobs[0]) == 0:
        return _SHORTEST_POLL
    return min(max(_SHORTEST_POLL, POOL.waiting() / _POLLS_A_SECOND), PATIENCE_SECONDS / 2)


def notice(text: str, kind: Literal["info", "warning"] = "warning") -> None:
    """Show a message as plain text, so that it may quote what a user typed."""
    if not drag.current():
        role = "alert" if kind == "warning" else "status"
        st.html(f'<p class="notice {kind}" role="{role}">{escape(text)}</p>')


@contextmanager
def refusals() -> Iterator[None]:
    """Show the reason, here on the page, if the block refuses its input or fails."""
    try:
        yield
    except InputError as error:
        notice(session().until_leaving(Labels).worded(str(error)))
    except Exception:
        logging.getLogger(__name__).exception("A panel failed")
        notice("Something went wrong while drawing this. The server's log has the details.")
