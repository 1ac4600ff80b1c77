"""The one way to compute: ask for a task at each rerun, and show what has arrived so far."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from core.limits import InputError
from ui.compute.jobs import Asker, Job
from ui.compute.pool import POOL
from ui.compute.task import Answer, Item, Task
from ui.kit import drag

_FIRST_WAIT_SECONDS = 0.4
_PROGRESS_SECONDS = 0.5  # between partial results…
_PROGRESS_RUNS_A_SECOND = 15  # …or longer, to keep all visitors together within this


@dataclass
class Drawing:
    """One run of a panel."""

    asker: Asker
    earlier: list[Job]
    began: float = field(default_factory=time.monotonic)
    awaited: dict[Job, int] = field(default_factory=dict)  # with the number of items shown

    def has_news(self) -> bool:
        """Whether a task has got far enough for another run to be worth its cost."""
        if any(job.task is None for job in self.awaited):  # it has ended, or must be begun again
            return True
        grown = [job for job, shown in self.awaited.items() if len(job.items) > shown]
        if self.asker.jobs[:1] == grown[:1] != [] and not self.awaited[grown[0]]:
            return True  # there is a first picture
        patience = max(_PROGRESS_SECONDS, POOL.waiting() / _PROGRESS_RUNS_A_SECOND)
        return bool(grown) and time.monotonic() - self.began > patience


_drawing: ContextVar[Drawing] = ContextVar("drawing")


def compute(task: Task[Item]) -> Answer[Item]:
    """What `task` has yielded so far. The current panel runs again until it is done.

    The task that a panel asks for first is served first. A refusal or a failure is an `InputError`.
    """
    drawing = _drawing.get()
    job = POOL.ask(task, drawing.asker)
    seconds_left = drawing.began + _FIRST_WAIT_SECONDS - time.monotonic()
    if drag.current():
        job.ended.wait(seconds_left)
    elif job is drawing.asker.jobs[0] and job not in drawing.earlier and drawing.asker.is_main:
        job.has_items.wait(seconds_left)  # sooner than a second rerun
    answer: Answer[Item] = _answer(job)
    if not answer.done:
        drawing.awaited[job] = len(answer.items)
    return answer


def so_far(task: Task[Item]) -> Answer[Item]:
    """What `task` has yielded, without taking it any further: for a visitor who has paused it."""
    job = POOL.find(task)
    if job is None:
        return Answer("", [], done=False)
    return _answer(job)


@contextmanager
def asking(asker: Asker) -> Iterator[Drawing]:
    """Around a run of a panel. It lets go of the tasks that the panel no longer asks for."""
    drawing = Drawing(asker, asker.jobs)
    asker.jobs = []
    previous = _drawing.set(drawing)
    try:
        yield drawing
    finally:
        _drawing.reset(previous)
        POOL.release(asker, set(drawing.earlier) - set(asker.jobs))


def current_asker() -> Asker:
    return _drawing.get().asker


def _answer(job: Job) -> Answer[Item]:
    done = job.ended.is_set()  # read first: the items are complete once it is set
    if done and job.error:
        raise InputError(job.error)
    return Answer(job.key, job.items, done)
