"""Standing worker processes, for the milliseconds of NumPy behind each move of a slider.

In the server's own threads that work gives up and retakes the interpreter lock hundreds of times,
and a class of sixty spends more on the handovers than on the mathematics. A job of `pool` would
cost a new process and lose the kept random draws.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from typing import ParamSpec, TypeVar

from core.threads import usable_cores
from ui.pool import PROCESSES

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def calculate(
    work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """`work(*args)`, computed in another process. It cannot be stopped, so it must be brief."""
    try:
        return _workers().submit(work, *args, **kwargs).result()
    except BrokenProcessPool:  # the system killed a worker
        _workers.cache_clear()
        return _workers().submit(work, *args, **kwargs).result()


def stop() -> None:
    _workers().shutdown(cancel_futures=True)


@cache
def _workers() -> ProcessPoolExecutor:
    # One server cannot keep more than two busy, and each keeps its own draws.
    return ProcessPoolExecutor(1 if usable_cores() < 3 else 2, PROCESSES, _follow_the_server)


def _follow_the_server() -> None:
    def exit_with_it() -> None:
        if server := multiprocessing.parent_process():
            server.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_it, daemon=True).start()
