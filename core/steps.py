"""Work done in steps: a generator that yields notes on its progress, and returns its result."""

from collections.abc import Generator
from typing import TypeVar, cast

from .progress import progress_bar

Note = TypeVar("Note")
Result = TypeVar("Result")


def noting(
    steps: Generator[object, None, Result], note: Note
) -> Generator[Note | None, None, Result]:
    """The same work, which yields `note` as it begins and then None after each step."""
    yield note
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return cast(Result, stop.value)
        yield None


def finish(steps: Generator[object, None, Result], progress: bool = False) -> Result:
    """Run the work to its end. Its length is not known, so `progress` only counts the steps."""
    with progress_bar(progress, None, "steps") as advance:
        while True:
            try:
                next(steps)
            except StopIteration as stop:
                return cast(Result, stop.value)
            advance(1)
