import gc
import subprocess
import sys
import time
import weakref

import numpy as np
import psutil
import pytest

from tests import harness
from tests.kit.sample_tasks import Count, Fail, Stamp
from ui.compute import jobs, pool
from ui.compute.task import Private, identify

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def workers():
    running = pool.Pool()
    running.start(1)
    yield running
    running.stop()


@pytest.fixture(autouse=True)
def all_work_is_long(monkeypatch):
    """`Count` sleeps, so by its CPU time it would stay brief for ever."""
    monkeypatch.setattr(jobs, "BRIEF_SECONDS", 0)


def visitor(on_screen=True):
    return jobs.Asker(jobs.Turn(), is_main=True, on_screen=on_screen)


def until(condition, *asking):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        for asker in asking:
            asker.asked_at = time.monotonic()
        time.sleep(0.01)


def finish(workers, task, *others):
    job = workers.ask(task, asker := visitor())
    until(job.ended.is_set, asker, *others)
    return job


def test_a_key_follows_the_values_of_the_fields():
    def key(value):
        return identify(Stamp(value))[0]

    assert key((4, np.arange(3.0))) == key([4.0, np.arange(3.0)])
    large = np.zeros(10**5)
    different = [-1, -2, "1", 1, None, large, np.where(np.arange(10**5) == 54321, 1.0, 0)]
    assert len({key(value) for value in [*different, Private(1), Private(1)]}) == 9


def test_equal_tasks_run_once_unless_private(workers):
    first = finish(workers, Stamp("same")).items
    assert finish(workers, Stamp("same")).items == first
    assert finish(workers, Stamp(Private(1))).items != finish(workers, Stamp(Private(1))).items


def test_a_private_result_goes_with_its_data(workers):
    data = Private("table")
    job = weakref.ref(finish(workers, Stamp(data)))
    assert finish(workers, Stamp(data)) is job()
    del data
    finish(workers, Stamp("another"))
    gc.collect()
    assert job() is None


def test_a_job_nobody_asks_after_pauses_and_goes_on(workers):
    job = workers.ask(Count("frozen"), asker := visitor())
    until(lambda: len(job.items) > 20, asker)
    asker.asked_at -= jobs.PATIENCE_SECONDS
    finish(workers, Count("meanwhile", steps=40))
    paused = job.items
    finish(workers, Count("later", steps=40))
    assert job.items == paused
    assert workers.ask(Count("frozen"), asker) is job
    until(lambda: len(job.items) > len(paused) + 20, asker)
    assert job.items[: len(paused)] == paused
    assert [number for number, _ in job.items] == list(range(len(job.items)))


def test_a_young_job_is_dropped_when_its_last_visitor_leaves(workers, monkeypatch):
    monkeypatch.setattr(pool, "BRIEF_SECONDS", 100)
    first, second = visitor(), visitor()
    job = workers.ask(Count("left"), first)
    assert workers.ask(Count("left"), second) is job
    workers.release(first, [job])
    until(lambda: len(job.items) > 20, second)
    workers.release(second, [job])
    until(lambda: workers.find(Count("left")) is None)


def test_small_work_goes_on_between_the_steps_of_two_large_tables(workers):
    askers = [visitor(), visitor()]
    for asker in askers:
        workers.ask(Count(Private(0), step_seconds=3), asker)
    large = [asker.jobs[0] for asker in askers]
    until(lambda: all(job in workers._workers[0].running for job in large), *askers)
    assert len(finish(workers, Count("study", steps=60), *askers).items) == 60
    assert [job.items for job in large] == [[], []]
    for asker in askers:
        workers.release(asker, asker.jobs)
    until(lambda: not workers._workers[0].jobs)


def test_visitors_take_turns_and_what_is_on_screen_goes_first(workers):
    greedy, modest, hidden = visitor(), visitor(), visitor(on_screen=False)
    greedy.is_main = modest.is_main = False
    many = [workers.ask(Count(f"greedy {index}"), greedy) for index in range(6)]
    below = workers.ask(Count("below"), hidden)
    one = workers.ask(Count("modest", steps=100), modest)
    until(one.ended.is_set, greedy, modest, hidden)
    assert sum(len(job.items) for job in many) < 300  # turns by task would give them 600
    assert len(below.items) < 30
    workers.release(greedy, many)
    until(lambda: len(below.items) > 30, hidden)


def test_brief_work_is_finished_in_the_order_it_came(workers, monkeypatch):
    monkeypatch.setattr(jobs, "BRIEF_SECONDS", 100)
    askers = [visitor() for _ in range(3)]
    brief = [workers.ask(Count(f"brief {n}", steps=30), asker) for n, asker in enumerate(askers)]
    until(brief[-1].ended.is_set, *askers)
    moments = [moment for job in brief for _, moment in job.items]
    assert moments == sorted(moments)


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("crash", "The computation failed"),
        ("raise", "The computation failed"),
        ("refuse", "n is too small"),
        ("flood", "too large"),
    ],
)
def test_a_failed_task_harms_nothing(workers, how, message):
    before = finish(workers, Stamp(f"before {how}")).items[0][1]
    failed = finish(workers, Fail(how))
    assert message in failed.error
    assert "secret" not in failed.error
    after = finish(workers, Stamp(f"after {how}")).items[0][1]
    assert (after != before) == (how == "crash")


def test_a_worker_that_overruns_is_replaced_and_its_other_jobs_begin_again(workers, monkeypatch):
    monkeypatch.setattr(pool, "OVERRUN_SECONDS", 1)
    bystander = workers.ask(Count("bystander"), asker := visitor())
    assert "too long" in finish(workers, Count("stuck", step_seconds=100), asker).error
    assert not bystander.error
    again = workers.ask(Count("bystander"), asker)
    until(lambda: again.items, asker)
    assert again.items[0][0] == 0


def test_results_are_kept_within_a_budget(workers):
    third = pool.KEPT_BYTES // 3
    stamps = [finish(workers, Stamp(name, third)).items[0][0] for name in "abc"]
    assert finish(workers, Stamp("c", third)).items[0][0] == stamps[2]
    assert finish(workers, Stamp("a", third)).items[0][0] != stamps[0]


def test_a_busy_worker_ends_with_a_server_that_is_killed():
    script = """
from tests.kit.sample_tasks import Count
from ui.compute import jobs, pool
pool.POOL.start(1)
job = pool.POOL.ask(Count(), asker := jobs.Asker(jobs.Turn(), True, True))
job.has_items.wait()
print(flush=True)
job.ended.wait()
"""
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, cwd=harness.ROOT, stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        (worker,) = psutil.Process(server.pid).children()
        server.kill()
    until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
