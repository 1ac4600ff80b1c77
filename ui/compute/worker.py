"""A standing worker: `python -m ui.compute.worker [modules to import first]`.

It keeps each task's generator, and advances one for a slice of time when the server asks. Requests
come on its standard input, so it ends as soon as the server does, even one that was killed.
"""

import contextlib
import gc
import importlib
import logging
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

from core.limits import InputError
from core.threads import serial_blas
from core.warm_up import compile_kernels
from ui.compute.messages import FAILURE, MOST_AT_ONCE, SLICE_SECONDS, Advance, Drop, Slice
from ui.host import heap


def advance(request: Advance, running: dict[int, Iterator[Any]]) -> Slice:
    began, used, items = time.perf_counter(), time.thread_time(), []
    done, error = True, ""
    try:
        if request.task is not None:
            running[request.job] = iter(pickle.loads(request.task).run())
        for item in running[request.job]:
            if item is not None:
                items.append(item)
            if time.perf_counter() - began > SLICE_SECONDS:
                done = False
                break
        content = pickle.dumps(items)
    except InputError as refusal:
        content, error = b"", str(refusal)
    except Exception:
        logging.getLogger(__name__).exception("A task failed")
        content, error = b"", FAILURE
    if done or error:
        running.pop(request.job, None)
    return Slice(request.job, content, done, error, time.thread_time() - used)


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    running: dict[int, Iterator[Any]] = {}
    threads, one_writer = ThreadPoolExecutor(MOST_AT_ONCE), threading.Lock()

    def reply(message: Slice | None) -> None:
        with one_writer:
            pickle.dump(message, replies)
            replies.flush()

    reply(None)  # ready
    while True:
        match pickle.load(requests):
            case Drop(job):
                running.pop(job, None)
            case request:
                threads.submit(lambda it: reply(advance(it, running)), request)
                del request  # it may hold a visitor's table


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not garble a reply
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the server stops its workers
    if sys.platform != "win32":
        os.nice(5)  # answering a slider comes before computing
    heap.keep_small()
    for module in sys.argv[1:]:
        importlib.import_module(module)
    compile_kernels()
    gc.freeze()
    with serial_blas(), contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        serve(sys.stdin.buffer, replies)
    os._exit(0)  # without waiting for the slices under way


if __name__ == "__main__":
    main()
