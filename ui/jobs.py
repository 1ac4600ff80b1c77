"""Heavy work as a page sees it: ask for it at each rerun, and show what has arrived so far."""

import time
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import joblib
import streamlit as st

from core.limits import InputError
from ui.kit import panels
from ui.pool import LONG, PATIENCE_SECONDS, POOL, QUICK, Job

Item = TypeVar("Item")

_POLLS_A_SECOND = 20  # by all visitors together


@dataclass(frozen=True)
class Progress(Generic[Item]):
    """`items` is all that the job has yielded. It is shared between visitors: never change it."""

    key: str
    items: list[Item]
    done: bool
    queued_behind: int = 0

    def status(self, doing: str, total: int | None = None) -> str:
        """A line for a board: empty once the job is done."""
        if self.done:
            return ""
        if self.queued_behind:
            return f"Waiting for a free worker; jobs ahead of yours: {self.queued_behind}."
        return f"{doing}… {len(self.items)} of {total}" if total else f"{doing}…"


def follow(
    slot: str,
    work: Callable[..., Iterable[Item]],
    *args: Any,
    long: bool = False,
    private: bool = False,
    key: str | None = None,
    wait: float = 0,
) -> Progress[Item]:
    """Run the generator `work(*args)` in the pool; the current panel reruns until it ends.

    A visitor has one job in each `slot`: new arguments stop the old job, unless others share it.
    `long` is for more than a few seconds of work. A `private` job is never shared, and its result
    lives in the visitor's session alone. `key` stands in for arguments too large to hash at each
    rerun. `wait` gives a new job some seconds for its first item. A failure is an `InputError`.
    """
    waiter = _waiter(slot)
    name = f"{work.__module__}.{work.__qualname__}"
    job_key: str = joblib.hash((name, args if key is None else key, private and waiter))
    job = _slots().get(slot)
    is_new = job is None or job.key != job_key
    if is_new:
        cancel(slot)
    if job is not None and not is_new and job.state != "stopped":
        job.waiters[waiter] = time.monotonic()
    else:
        job = POOL.request(job_key, waiter, work, args, LONG if long else QUICK, private=private)
        if not POOL.is_crowded(job.lane):
            job.has_news.wait(wait)
        _slots()[slot] = job

    state = job.state  # read first: items are complete once it says "done"
    if state == "failed":
        raise InputError(job.error)
    if state != "done":
        # Often while the job is young, and seldom when many are asking: each rerun has its cost.
        eagerly = min(0.06 + (time.monotonic() - job.began) / 5, 0.5)
        seconds = min(max(eagerly, POOL.waiters() / _POLLS_A_SECOND), PATIENCE_SECONDS / 2)
        # A quick job may lapse with its panel; what a long or private one has done would be missed.
        panels.rerun_in(seconds, even_if_outdated=long or private)
    elif not private:
        cancel(slot)  # the pool keeps it, within its budget
    behind = POOL.ahead_of(job) if state == "queued" and POOL.is_crowded(job.lane) else 0
    return Progress(job_key, list(job.items), state == "done", behind)


def cancel(slot: str) -> None:
    """Stop waiting for the job in `slot`, and let go of its result."""
    job = _slots().pop(slot, None)
    if job:
        job.waiters.pop(_waiter(slot), None)


def cancel_private() -> None:
    for slot in [slot for slot, job in _slots().items() if job.private]:
        cancel(slot)


def _slots() -> dict[str, Job]:
    slots: dict[str, Job] = st.session_state.setdefault("jobs", {})
    return slots


def _waiter(slot: str) -> str:
    return f"{st.session_state.setdefault('visitor', uuid.uuid4().hex)}/{slot}"
