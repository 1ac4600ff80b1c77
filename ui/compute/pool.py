"""Standing workers, which advance all visitors' tasks in short slices.

Equal tasks run once. A job that nobody asks for pauses, and goes on when someone asks again. A
slice that runs late does not hold its worker: the next one starts beside it, in another thread.
"""

import contextlib
import logging
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache

from ui.compute.jobs import BRIEF_SECONDS, Asker, Job
from ui.compute.messages import FAILURE, MOST_AT_ONCE, SLICE_SECONDS, Advance, Drop, Slice
from ui.compute.task import Task, identify

KEPT_BYTES = 48 * 2**20  # as pickled; in memory, results take about twice as much
LATE_SECONDS = 3 * SLICE_SECONDS
SLOW_SECONDS = 1.0  # a job whose slices take longer never starts one beside another
OVERRUN_SECONDS = 120.0
MOST_PAUSED = 30  # in each worker
_ONE_CORE_EACH = {"LOKY_MAX_CPU_COUNT": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


@dataclass(eq=False)
class _Worker:
    process: "subprocess.Popen[bytes]"
    alive: bool = True
    jobs: dict[int, Job] = field(default_factory=dict)  # those whose generator it holds
    running: dict[Job, float] = field(default_factory=dict)  # when each slice began
    dropped: list[int] = field(default_factory=list)

    def can_take(self, job: Job) -> bool:
        return job not in self.running and not (job.is_slow and self.running)

    @property
    def is_free(self) -> bool:
        late = time.monotonic() - LATE_SECONDS
        return len(self.running) < MOST_AT_ONCE and all(at < late for at in self.running.values())


class Pool:
    def __init__(self) -> None:
        self._known: WeakValueDictionary[str, Job] = WeakValueDictionary()
        self._finished: LRUCache[str, Job] = LRUCache(KEPT_BYTES, lambda job: job.nbytes)
        self._new: list[Job] = []  # any worker may begin these
        self._workers: list[_Worker] = []
        self._changed = threading.Condition()
        self._stopping = False

    def start(self, workers: int, preload: Sequence[str] = ()) -> None:
        """Return once every worker is ready, with the modules of `preload` imported."""
        ready = [threading.Event() for _ in range(workers)]
        for event in ready:
            threading.Thread(target=self._keep_worker, args=(preload, event), daemon=True).start()
        for event in ready:
            event.wait()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            for worker in self._workers:
                worker.process.kill()

    def ask(self, task: Task[Any], asker: Asker) -> Job:
        """The task's job, begun or resumed if need be. Ask again to keep it going."""
        key, private = identify(task)
        with self._changed:
            job = self._finished.get(key) or self._known.get(key)
            if job is None:
                job = self._known[key] = Job(key, task, is_private=private is not None)
                self._new.append(job)
            if private:
                private.results[type(task)] = job
            asker.jobs.append(job)
            if not job.ended.is_set():
                job.askers.add(asker)
                job.asked_at = asker.asked_at = time.monotonic()
                self._changed.notify_all()
            return job

    def renew(self, asker: Asker) -> None:
        """Keep the asker's jobs going, as asking for each again would."""
        with self._changed:
            asker.asked_at = time.monotonic()
            self._changed.notify_all()

    def find(self, task: Task[Any]) -> Job | None:
        key, _ = identify(task)
        with self._changed:
            return self._known.get(key)

    def release(self, asker: Asker, jobs: Iterable[Job]) -> None:
        with self._changed:
            for job in jobs:
                job.askers.discard(asker)

    def waiting(self) -> int:
        """How many jobs someone is waiting for."""
        with self._changed:
            begun = [job for worker in self._workers for job in worker.jobs.values()]
            return sum(bool(job.askers) for job in self._new + begun)

    def _keep_worker(self, preload: Sequence[str], ready: threading.Event) -> None:
        """Run one worker and take its replies. If it dies, start another."""
        while not self._stopping:
            worker = _Worker(_spawn(preload))
            with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), worker.process:
                assert worker.process.stdout
                pickle.load(worker.process.stdout)
                with self._changed:
                    self._workers.append(worker)
                threading.Thread(target=self._hand_out, args=(worker,), daemon=True).start()
                ready.set()
                while True:
                    self._receive(worker, pickle.load(worker.process.stdout))
            self._bury(worker)
            ready.set()
            time.sleep(0.2)  # one that cannot start must not take a whole core

    def _hand_out(self, worker: _Worker) -> None:
        assert worker.process.stdin
        with contextlib.suppress(OSError, ValueError):  # it died, and its pipe is closed
            while worker.alive:
                for request in self._requests(worker):
                    pickle.dump(request, worker.process.stdin)
                    del request  # it may hold a visitor's table
                worker.process.stdin.flush()

    def _requests(self, worker: _Worker) -> list[Advance | Drop]:
        with self._changed:
            self._tidy(worker)
            requests: list[Advance | Drop] = [Drop(number) for number in worker.dropped]
            worker.dropped.clear()
            job = self._next_job(worker) if worker.alive and worker.is_free else None
            if job is None:
                if not requests:
                    self._changed.wait(LATE_SECONDS / 2 if worker.running else 1)
                return requests
            is_new = job.number not in worker.jobs
            if is_new:
                self._new.remove(job)
            worker.jobs[job.number], worker.running[job] = job, time.monotonic()
        try:
            return [*requests, Advance(job.number, pickle.dumps(job.task) if is_new else None)]
        except Exception:
            logging.getLogger(__name__).exception("A task cannot be sent to a worker")
            self._receive(worker, Slice(job.number, b"", True, FAILURE))
            return requests

    def _next_job(self, worker: _Worker) -> Job | None:
        jobs = filter(worker.can_take, [*self._new, *worker.jobs.values()])
        claims = [(rank, turn, job) for job in jobs for rank, turn in job.claims()]
        if not claims:
            return None
        _, turn, job = min(claims, key=lambda claim: claim[0])
        turn.at = time.monotonic()
        return job

    def _receive(self, worker: _Worker, piece: Slice) -> None:
        job = worker.jobs[piece.job]
        job.take(piece)
        with self._changed:
            job.is_slow = time.monotonic() - worker.running.pop(job) > SLOW_SECONDS
            if job.error and not piece.done:
                worker.dropped.append(job.number)
            if job.error or piece.done:
                del worker.jobs[job.number]
                self._end(job)
            elif job.items:
                job.has_items.set()
            self._changed.notify_all()

    def _end(self, job: Job) -> None:
        job.task = None
        if job.error == FAILURE:  # the next try may fare better
            self._known.pop(job.key, None)
        elif not job.is_private and job.nbytes <= KEPT_BYTES:
            self._finished[job.key] = job
        job.ended.set()
        job.has_items.set()

    def _tidy(self, worker: _Worker) -> None:
        """Drop the jobs that are not worth keeping paused, and stop a worker that overruns."""
        for job in [job for job in self._new if not job.askers]:
            self._new.remove(job)
            self._drop(job)
        idle = (job for job in worker.jobs.values() if not (job.askers or job in worker.running))
        for place, job in enumerate(sorted(idle, key=lambda job: -job.asked_at)):
            if job.is_private or job.seconds < BRIEF_SECONDS or place >= MOST_PAUSED:
                worker.dropped.append(worker.jobs.pop(job.number).number)
                self._drop(job)
        for job, began in worker.running.items():
            if time.monotonic() - began > OVERRUN_SECONDS:
                job.error = "This took too long and was stopped. Make it smaller."
                worker.process.kill()

    def _drop(self, job: Job) -> None:
        job.task, job.items = None, []
        self._known.pop(job.key, None)

    def _bury(self, worker: _Worker) -> None:
        """The job that overran fails, or else those that were running. The others begin again."""
        with self._changed:
            worker.alive = False
            if worker in self._workers:
                self._workers.remove(worker)
            overran = any(job.error for job in worker.running)
            for job in worker.jobs.values():
                if job.error or (job in worker.running and not overran):
                    job.error = job.error or FAILURE
                    self._end(job)
                else:
                    self._drop(job)
            worker.jobs.clear()
            worker.running.clear()
            self._changed.notify_all()


def _spawn(preload: Sequence[str]) -> "subprocess.Popen[bytes]":
    """A new interpreter, on every system. `multiprocessing` would run the current page in it."""
    paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "ui.compute.worker", *preload],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | _ONE_CORE_EACH | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
    )


POOL = Pool()
