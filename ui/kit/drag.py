"""A drag under way. Its pictures are made by the page's own function, but without a rerun."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Drag:
    values: dict[str, Any]  # the settings, with those under the visitor's hand
    drawn: dict[str, dict[str, Any]] = field(default_factory=dict)  # each widget's props, by key


_current: ContextVar[Drag | None] = ContextVar("drag", default=None)


def current() -> Drag | None:
    return _current.get()


@contextmanager
def to(values: dict[str, Any]) -> Iterator[Drag]:
    previous = _current.set(drag := Drag(values))
    try:
        yield drag
    finally:
        _current.reset(previous)
