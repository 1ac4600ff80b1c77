"""Work done in steps: a generator that yields notes on its progress, and returns its result."""

from collections.abc import Generator
from typing import TypeVar, cast

Note = TypeVar("Note")
Result = TypeVar("Result")


def noting(steps: Generator[object, None, Result], note: Note) -> Generator[Note, None, Result]:
    """The same work, with `note` in place of each of its own."""
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return cast(Result, stop.value)
        yield note


def finish(steps: Generator[object, None, Result]) -> Result:
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return cast(Result, stop.value)
