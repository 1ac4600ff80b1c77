"""A bounded pool for heavy work, shared by all visitors.

A job is a generator function. It runs in a process of its own, at low priority, so that it cannot
slow the sliders, can be stopped at any moment, and harms nothing if it crashes. Identical jobs run
once, and a job stops when nobody has asked after it for a few seconds.
"""

import logging
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Literal

from cachetools import LRUCache

from core.limits import InputError
from core.threads import usable_cores

Work = Callable[..., Iterable[Any]]

PATIENCE_SECONDS = 5.0
KEPT_BYTES = 56 * 2**20  # as pickled; in memory, results take about twice as much
BYTES_PER_JOB = 48 * 2**20

if sys.platform == "win32":
    PROCESSES = multiprocessing.get_context("spawn")
else:
    PROCESSES = multiprocessing.get_context("forkserver")


@dataclass(frozen=True)
class Lane:
    """Each lane has a worker per core, so that long jobs never keep quick ones waiting."""

    niceness: int
    time_limit: float


QUICK = Lane(niceness=10, time_limit=120)
LONG = Lane(niceness=19, time_limit=1800)


@dataclass(eq=False)
class Job:
    key: str
    lane: Lane
    private: bool
    state: Literal["queued", "running", "done", "failed", "stopped"] = "queued"
    items: list[Any] = field(default_factory=list)
    error: str = ""
    nbytes: int = 4096  # at least its own bookkeeping
    began: float = field(default_factory=time.monotonic)
    waiters: dict[str, float] = field(default_factory=dict)  # when each last asked
    has_news: threading.Event = field(default_factory=threading.Event)

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def wanted(self) -> bool:
        return time.monotonic() - max(list(self.waiters.values()), default=-1e9) < PATIENCE_SECONDS


class Pool:
    def __init__(self, workers: int) -> None:
        self._lanes = {lane: ThreadPoolExecutor(workers, "job") for lane in (QUICK, LONG)}
        self._workers = workers
        self._active: dict[str, Job] = {}
        self._finished: LRUCache[str, Job] = LRUCache(KEPT_BYTES, lambda job: job.nbytes)
        self._lock = threading.Lock()
        self._stopping = False

    def start(self, preload: Sequence[str]) -> None:
        """Start the process that workers are forked from, with `preload` already imported."""
        paths = [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH", "")]
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        usable_cores()  # read now: the limits below are for the workers, which use one core each
        os.environ.update(LOKY_MAX_CPU_COUNT="1", OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
        PROCESSES.set_forkserver_preload(list(preload))
        self.request("warm-up", "server", range, (0,), QUICK, private=True)

    def stop(self) -> None:
        self._stopping = True
        for lane in self._lanes.values():
            lane.shutdown(cancel_futures=True)

    def request(
        self, key: str, waiter: str, work: Work, args: Sequence[Any], lane: Lane, *, private: bool
    ) -> Job:
        """The job known as `key`, started if need be. Ask again to keep it going."""
        with self._lock:
            job = self._active.get(key) or self._finished.get(key)
            if job is None:
                job = self._active[key] = Job(key, lane, private)
                self._lanes[lane].submit(self._supervise, job, work, args)
            if job.active:
                job.waiters[waiter] = time.monotonic()
            return job

    def waiters(self) -> int:
        with self._lock:
            return sum(len(job.waiters) for job in self._active.values())

    def is_crowded(self, lane: Lane) -> bool:
        with self._lock:
            return sum(job.lane is lane for job in self._active.values()) > self._workers

    def ahead_of(self, job: Job) -> int:
        with self._lock:
            others = [other for other in self._active.values() if other.lane is job.lane]
        return sum(other.began < job.began and other.wanted for other in others)

    def _supervise(self, job: Job, work: Work, args: Sequence[Any]) -> None:
        try:
            if self._still_wanted(job):
                self._run(job, work, args)
        except InputError as error:
            job.error = str(error)
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            job.error = (
                "The computation failed. Other settings may work; the server's log has more."
            )
        with self._lock:
            if job.active:
                job.state = "failed" if job.error else "done"
                del self._active[job.key]
                if job.state == "done" and not job.private:
                    self._finished[job.key] = job
        job.has_news.set()

    def _still_wanted(self, job: Job) -> bool:
        with self._lock:
            if self._stopping or not job.wanted:
                job.state, job.items = "stopped", []
                del self._active[job.key]
        return job.active

    def _run(self, job: Job, work: Work, args: Sequence[Any]) -> None:
        job.state = "running"
        receiver, sender = PROCESSES.Pipe(duplex=False)
        worker = PROCESSES.Process(target=_work, args=(sender, job.lane, work, args), daemon=True)
        with receiver:
            with sender:
                worker.start()
            try:
                deadline = time.monotonic() + job.lane.time_limit
                while self._still_wanted(job):
                    if time.monotonic() > deadline:
                        raise InputError("This took too long and was stopped. Make it smaller.")
                    if receiver.poll(0.05) and not _receive(job, receiver.recv_bytes()):
                        return
            finally:
                worker.kill()
                worker.join()


def _receive(job: Job, message: bytes) -> bool:
    """Take one message from the worker, and say whether more will follow."""
    job.nbytes += len(message)
    if job.nbytes > BYTES_PER_JOB:
        raise InputError("The result is too large to keep on a shared server. Make it smaller.")
    kind, content = pickle.loads(message)
    if kind == "refused":
        raise InputError(content)
    if kind == "item":
        job.items.append(content)
        job.has_news.set()
    return bool(kind == "item")


def _work(sender: Connection, lane: Lane, work: Work, args: Sequence[Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the server stops its workers itself
    if sys.platform != "win32":
        os.nice(lane.niceness)
    try:
        for item in work(*args):
            sender.send(("item", item))
        sender.send(("end", None))
    except InputError as error:
        sender.send(("refused", str(error)))


POOL = Pool(usable_cores())
