"""What the server and a worker say to each other."""

from typing import NamedTuple

SLICE_SECONDS = 0.03
MOST_AT_ONCE = 3  # slices in one worker, when some run late
FAILURE = "The computation failed. Other settings may work; the server's log has more."


class Advance(NamedTuple):
    job: int
    task: bytes | None  # pickled, with a job's first slice


class Drop(NamedTuple):
    job: int


class Slice(NamedTuple):
    job: int
    items: bytes  # pickled
    done: bool
    error: str
    cpu_seconds: float = 0
