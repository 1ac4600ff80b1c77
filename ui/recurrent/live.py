"""Where an experiment runs: under the visitor's hand if it is cheap, or else in the pool."""

import threading

from core.arrays import Array
from ui import jobs
from ui.jobs import calculate
from ui.recurrent.experiment import BRIEF_OPERATIONS, Experiment, Summary, summary_job, summary_of

_CHEAP = 400_000_000
_one_dear_run_at_a_time = threading.Lock()


def summary_or_status(experiment: Experiment, u_edges: Array, *, dragging: bool) -> Summary | str:
    """The result, or else a line that says what is awaited."""
    experiment.check_size()
    if experiment.operations <= _CHEAP:
        return _run_now(experiment, u_edges)
    if experiment.operations <= BRIEF_OPERATIONS and _one_dear_run_at_a_time.acquire(
        blocking=False
    ):
        try:
            return _run_now(experiment, u_edges)
        finally:
            _one_dear_run_at_a_time.release()
    if dragging:
        jobs.cancel("ensemble")
        return "Too heavy to follow the slider: release it to simulate."
    progress = jobs.follow("ensemble", summary_job, experiment, u_edges)
    return progress.items[0] if progress.items else progress.status("Simulating")


def _run_now(experiment: Experiment, u_edges: Array) -> Summary:
    jobs.cancel("ensemble")
    return calculate(summary_of, experiment, u_edges)
