"""Timing and reporting shared by the benchmarks."""

import statistics
import time


def seconds(work, repeats=5):
    """Median wall time of `work(i)` for i = 0, 1, …, so that each call can use new parameters."""
    times = []
    for index in range(repeats):
        start = time.perf_counter()
        work(index)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def heading(text):
    print(f"\n{text}\n{'-' * len(text)}", flush=True)


def report(what, value, unit="×", *, at_least=None, at_most=None, detail=""):
    """Print one measurement, beside its target if it has one."""
    verdict = ""
    if at_least is not None:
        verdict = f"≥ {at_least:g} {'met' if value >= at_least else 'MISSED'}"
    if at_most is not None:
        verdict = f"≤ {at_most:g} {'met' if value <= at_most else 'MISSED'}"
    print(f"{what:<62}{value:>9.1f} {unit:<5}{verdict:<15}{detail}", flush=True)
