"""A task under way, those who ask for it, and whose turn it is."""

import itertools
import pickle
import threading
import time
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakSet

from ui.compute.messages import Slice
from ui.compute.task import Task

PATIENCE_SECONDS = 5.0  # a job pauses when nobody has asked for this long
BRIEF_SECONDS = 0.5  # work that has taken less goes before work that has taken more
BYTES_PER_JOB = 48 * 2**20

Rank = tuple[int, float, float]


@dataclass(eq=False)
class Turn:
    """When one visitor was last served."""

    at: float = 0


@dataclass(eq=False)
class Asker:
    """One panel of one visitor. It keeps the results that it shows."""

    turn: Turn
    is_main: bool
    on_screen: bool
    jobs: list["Job"] = field(default_factory=list)  # in the order asked
    asked_at: float = 0


@dataclass(eq=False)
class Job:
    key: str
    task: Task[Any] | None  # until it has ended
    is_private: bool
    number: int = field(default_factory=itertools.count().__next__)
    items: list[Any] = field(default_factory=list)
    error: str = ""
    nbytes: int = 4096  # at least its own bookkeeping
    seconds: float = 0  # of CPU time, which does not grow when the server is busy
    is_slow: bool = False  # its last slice took seconds
    askers: WeakSet[Asker] = field(default_factory=WeakSet)
    asked_at: float = 0
    has_items: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)

    def claims(self) -> list[tuple[Rank, Turn]]:
        """The rank that each waiting visitor gives this job. The lowest is served first."""
        since = time.monotonic() - PATIENCE_SECONDS
        waiting = (each for each in self.askers if each.asked_at > since and self in each.jobs)
        return [(self._rank(asker), asker.turn) for asker in waiting]

    def _rank(self, asker: Asker) -> Rank:
        """Brief work is finished in the order it came: in turns, all of it would be late."""
        if not asker.on_screen:
            return 3, asker.turn.at, self.seconds
        if asker.is_main and [self] == asker.jobs[:1] and self.seconds < BRIEF_SECONDS:
            return 0, self.number, 0  # the main picture
        if sum(job.seconds for job in asker.jobs if job.task is not None) < BRIEF_SECONDS:
            return 1, self.number, 0
        return 2, asker.turn.at, self.seconds

    def take(self, piece: Slice) -> None:
        self.nbytes += len(piece.items)
        self.seconds += piece.cpu_seconds
        self.error = piece.error
        if self.nbytes > BYTES_PER_JOB and not self.is_private:  # uploads have their own budget
            self.error = "The result is too large to keep on a shared server. Make it smaller."
        if not self.error:
            self.items = self.items + pickle.loads(piece.items)  # answers given keep the old list
