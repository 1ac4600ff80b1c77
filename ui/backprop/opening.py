"""The first items of a job, computed on the spot so that a control need not wait for a worker."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

from ui.jobs import Progress
from ui.site import layout

Item = TypeVar("Item")

_SECONDS_ALLOWED = 0.01


def with_opening(progress: Progress[Item], same_job: Iterator[Item], wanted: int) -> list[Item]:
    """The job's items, or up to `wanted` of `same_job` while it has fewer. Each must be brief."""
    kept = layout.until_leaving()
    if progress.done or len(progress.items) >= wanted:
        kept.pop("opening", None)
        return progress.items
    key, items = kept.get("opening", ("", []))
    if key != progress.key:
        items, deadline = [], time.thread_time() + _SECONDS_ALLOWED
        for item in islice(same_job, wanted):
            items.append(item)
            if time.thread_time() > deadline:
                break
        kept["opening"] = progress.key, items
    return max(progress.items, items, key=len)


def queue_status(progress: Progress[Item]) -> str:
    """A line for a board that already shows the opening: empty unless the job awaits a worker."""
    return progress.status("") if progress.queued_behind else ""
