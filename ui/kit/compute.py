"""The one way to compute: ask for a task at each rerun, and show what has arrived so far."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from core.limits import InputError
from ui.compute.jobs import Asker, Job
from ui.compute.pool import POOL
from ui.compute.task import Answer, Item, Task
from ui.kit import drag

_FIRST_WAIT_SECONDS = 0.4


@dataclass
class Drawing:
    """One run of a panel."""

    asker: Asker
    earlier: list[Job]
    deadline: float
    is_waiting: bool = False


_drawing: ContextVar[Drawing] = ContextVar("drawing")


def compute(task: Task[Item]) -> Answer[Item]:
    """What `task` has yielded so far. The current panel runs again until it is done.

    The task that a panel asks for first is served first. A refusal or a failure is an `InputError`.
    """
    drawing = _drawing.get()
    job = POOL.ask(task, drawing.asker)
    if drag.current():
        job.ended.wait(drawing.deadline - time.monotonic())
    elif job is drawing.asker.jobs[0] and job not in drawing.earlier and drawing.asker.is_main:
        job.has_items.wait(drawing.deadline - time.monotonic())  # sooner than a second rerun
    answer: Answer[Item] = _answer(job)
    drawing.is_waiting |= not answer.done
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
    drawing = Drawing(asker, asker.jobs, time.monotonic() + _FIRST_WAIT_SECONDS)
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
