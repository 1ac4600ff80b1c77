"""All that the server holds for one browser tab. What can be shared is in the link instead."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import streamlit as st

from ui.compute.jobs import Turn

Kind = TypeVar("Kind")


class Shelf(dict[type, Any]):
    """Holds one object of each class, made when it is first asked for."""

    def __call__(self, kind: type[Kind]) -> Kind:
        if kind not in self:
            self[kind] = kind()
        found: Kind = self[kind]
        return found


@dataclass(eq=False)
class Session:
    """`session().own(Upload)` is the visitor's `Upload`, and likewise for the other shelves."""

    own: Shelf = field(default_factory=Shelf)  # private data, which `forget` drops
    until_leaving: Shelf = field(default_factory=Shelf)  # dropped on going to another page
    lasting: Shelf = field(default_factory=Shelf)  # the kit's own bookkeeping
    page: str = ""
    view: dict[str, str] = field(default_factory=dict)  # the link's say on how to show any page
    turn: Turn = field(default_factory=Turn)
    token: str = field(default_factory=secrets.token_urlsafe)
    # What the page's widgets may ask for without a rerun, by name.
    services: dict[str, Callable[[dict[str, Any]], object]] = field(default_factory=dict)

    def forget(self) -> None:
        """Drop the visitor's private data, and everything that was computed from it."""
        self.own.clear()
        self.leave_page()

    def leave_page(self) -> None:
        self.until_leaving.clear()
        self.services.clear()


_by_token: WeakValueDictionary[str, Session] = WeakValueDictionary()
_served: ContextVar[Session | None] = ContextVar("served", default=None)


def session() -> Session:
    found: Session | None = _served.get() or st.session_state.get("session")
    if found is None:
        found = st.session_state["session"] = Session()
        _by_token[found.token] = found
    return found


@contextmanager
def serving(token: str) -> Iterator[Session | None]:
    """Make a session the current one outside Streamlit's reruns."""
    previous = _served.set(_by_token.get(token))
    try:
        yield _served.get()
    finally:
        _served.reset(previous)
