"""Use of several cores that leaves results unchanged to the last bit."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TypeVar

import joblib
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_lock = threading.Lock()
_limit = ExitStack()
_holders = 0
_controller = cache(ThreadpoolController)


@cache
def usable_cores() -> int:
    """The cores this process may use, a container's CPU quota included."""
    return int(joblib.cpu_count())


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS on one thread: a product split over threads is summed in another order.

    The limit is global to the process, so it is lifted only when its last holder leaves.
    """
    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()


def map_on_cores(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    advance: Callable[[int], object] = lambda done: None,
) -> list[Result]:
    """Apply `work` to independent items on the usable cores, keeping their order."""
    threads, results = min(usable_cores(), len(items)), []
    with serial_blas(), ThreadPoolExecutor(max(threads, 1)) as pool:
        for result in pool.map(work, items) if threads > 1 else map(work, items):
            results.append(result)
            advance(1)
    return results
