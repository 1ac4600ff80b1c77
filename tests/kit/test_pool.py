import time

import psutil
import pytest

from tests.kit import sample_jobs
from ui import pool


@pytest.fixture
def workers():
    running = pool.Pool(workers=1)
    yield running
    running.stop()


def ask(workers, key, work, *args, waiter="a", lane=pool.QUICK, private=False):
    return workers.request(key, waiter, work, args, lane, private=private)


def until(condition, asking=lambda: None):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        asking()
        time.sleep(0.02)


def finish(workers, *request, **options):
    job = ask(workers, *request, **options)
    until(lambda: not job.active, lambda: job.waiters.update(a=time.monotonic()))
    return job


def test_identical_jobs_run_once_unless_private(workers):
    first = ask(workers, "k", sample_jobs.own_pid)
    assert ask(workers, "k", sample_jobs.own_pid, waiter="b") is first
    assert finish(workers, "k", sample_jobs.own_pid) is first
    assert ask(workers, "k", sample_jobs.own_pid, waiter="c").items == first.items != []
    private = [finish(workers, "p", sample_jobs.own_pid, private=True) for _ in range(2)]
    assert private[0].items != private[1].items


def test_a_job_stops_when_its_last_visitor_leaves(workers):
    job = ask(workers, "k", sample_jobs.endless)
    until(lambda: job.items, lambda: ask(workers, "k", sample_jobs.endless, waiter="b"))
    (pid,) = job.items
    del job.waiters["a"]
    time.sleep(0.3)
    assert job.state == "running"
    del job.waiters["b"]
    until(lambda: not psutil.pid_exists(pid))
    assert job.state == "stopped"


def test_a_job_nobody_asks_after_stops(workers, monkeypatch):
    monkeypatch.setattr(pool, "PATIENCE_SECONDS", 0.5)
    job = ask(workers, "k", sample_jobs.endless)
    until(lambda: job.state == "stopped")
    assert ask(workers, "k", sample_jobs.endless) is not job


def test_long_jobs_queue_without_holding_up_quick_ones(workers, monkeypatch):
    monkeypatch.setattr(pool, "PATIENCE_SECONDS", 60)
    jobs = [ask(workers, key, sample_jobs.endless, lane=pool.LONG) for key in "abc"]
    assert finish(workers, "quick", sample_jobs.own_pid).state == "done"
    assert [job.state for job in jobs] == ["running", "queued", "queued"]
    assert [workers.ahead_of(job) for job in jobs] == [0, 1, 2]


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (sample_jobs.crash, "The computation failed"),
        (sample_jobs.raise_secret, "The computation failed"),
        (sample_jobs.refuse, "n is too small"),
        (sample_jobs.flood, "too large"),
    ],
)
def test_a_failed_job_harms_nothing(workers, work, message):
    failed = finish(workers, "bad", work)
    assert failed.state == "failed"
    assert message in failed.error
    assert "secret" not in failed.error
    assert finish(workers, "good", sample_jobs.own_pid).state == "done"


def test_results_are_kept_within_a_budget(monkeypatch):
    monkeypatch.setattr(pool, "KEPT_BYTES", 2_500_000)
    workers = pool.Pool(workers=1)
    oldest, _, newest = (finish(workers, key, sample_jobs.megabyte) for key in "abc")
    assert ask(workers, "c", sample_jobs.megabyte) is newest
    assert finish(workers, "a", sample_jobs.megabyte) is not oldest
    workers.stop()
