"""Speed of the selection lab against R's nnet and scikit-learn, and how close its fits come to
the maximum. Every run draws new samples; `python -m benchmarks.selection SEED` repeats one."""

import itertools
import os
import secrets
import statistics
import subprocess
import sys
import time

import numpy as np

import core
from benchmarks import selection_peers as peers
from benchmarks.report import heading, report
from core.selection.limits import DEFAULT_BOUND
from core.threads import usable_cores
from tests.harness import ROOT

SIGMA = 0.4
PRESETS = {1: "three-steps", 2: "cross-2d", 5: "pair-5d"}
STUDY_SIZES = [25 * 2**i for i in range(8)]
STUDY_TARGETS = {1: 100, 2: 50, 5: 25}

# These run in a process of their own, which may be that of another checkout.
WARM_UP = """
import resource, sys, time, core
core.select_hidden_units(*core.draw_sample(core.TEACHERS["bump"], 200))
"""
LARGE_SAMPLE = """
n, d, seed = map(int, sys.argv[1:])
x, y = core.draw_sample(core.random_teacher(3, d, seed), n, seed=seed)
start = time.process_time()
core.select_hidden_units(x, y)
print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
GROWING_SAMPLE = """
sizes = [round(20 * 10 ** (step / 20)) for step in range(61)]
x, y = core.draw_sample(core.TEACHERS[sys.argv[1]], sizes[-1], seed=int(sys.argv[2]))
start = time.process_time()
list(core.select_along(x, y, sizes, sigma=0.4, bound=10))
print(time.process_time() - start)
"""


def run(script, *arguments, checkout=ROOT):
    command = [sys.executable, "-c", WARM_UP + script, *map(str, arguments)]
    return [float(word) for word in subprocess.check_output(command, cwd=checkout).split()]


def log_likelihood(rss, n):
    return -n / 2 * np.log(2 * np.pi * SIGMA**2) - rss / (2 * SIGMA**2)


def shortfall(rss, reference):
    return (rss - reference) / (2 * SIGMA**2)


def one_cell(teacher, n, seed):
    """The median ratio over three samples, and the likelihoods on the last."""
    runs = []
    for replicate in range(3):
        x, y = core.draw_sample(teacher, n, SIGMA, seed, replicate=replicate)
        name, theirs, rss = peers.fastest_peer(x, y)
        start = time.process_time()
        choice = core.select_hidden_units(x, y, sigma=SIGMA)
        ours = time.process_time() - start
        runs.append((theirs / ours, ours, theirs))
    ratio, ours, theirs = sorted(runs)[1]
    detail = f"{ours * 1e3:.0f} ms against {theirs * 1e3:.0f} ms"
    report(f"n = {n:,}, d = {teacher.d}", ratio, at_least=10, detail=detail)
    marks = np.where(choice.at_bound, "*", " ")
    print(f"    max l_n, {'ours':<13}", *map("{:>9.1f}{}".format, choice.log_likelihood, marks))
    print(f"    max l_n, {name:<13}", *map("{:>9.1f} ".format, log_likelihood(rss, n)))
    return ratio


def one_selection(seed):
    heading("One selection, k = 1…6, against the faster peer with 5 restarts, in CPU time")
    if not peers.has_package("nnet"):
        print("R with nnet was not found: the peer is scikit-learn alone.")
    print("* marks a fit on the boundary of the compact set. The peers have no bound.")
    cells = itertools.product(PRESETS.values(), (100, 1000, 5000))
    ratios = [one_cell(core.TEACHERS[name], n, seed) for name, n in cells]
    report("Geometric mean", statistics.geometric_mean(ratios), at_least=25)


def study(seed, timed=2):
    heading(f"A study of 8 sizes × 100 replicates on {usable_cores()} cores, against a peer's loop")
    for name in PRESETS.values():
        teacher, start, cpu = core.TEACHERS[name], time.perf_counter(), time.process_time()
        result = core.consistency_study(teacher, SIGMA, STUDY_SIZES, 100, seed)
        ours, cpu = time.perf_counter() - start, time.process_time() - cpu
        theirs, leads = 0, []
        for replicate, (column, n) in itertools.product(range(timed), enumerate(STUDY_SIZES)):
            sample = core.draw_sample(teacher, n, SIGMA, seed, replicate=replicate)
            _, spent, rss = peers.fastest_peer(*sample)
            theirs += spent * 100 / timed
            leads.append(result.log_likelihood[replicate, column] - log_likelihood(rss, n))
        detail = (
            f"{ours:.1f} s ({cpu:.1f} s of CPU) against {theirs:.0f} s; "
            f"max l_n {np.mean(leads):+.1f} on the peer's, on average"
        )
        report(
            f"{name}, d = {teacher.d}",
            theirs / ours,
            at_least=STUDY_TARGETS[teacher.d],
            detail=detail,
        )


def growing_sample(seed):
    """With BASELINE set to the folder of another checkout, as ratios to that one."""
    heading("61 sizes of one sample from 20 to 20,000, as on /bic, in CPU time")
    for d, name in PRESETS.items():
        (ours,) = run(GROWING_SAMPLE, name, seed)
        if baseline := os.environ.get("BASELINE"):
            (theirs,) = run(GROWING_SAMPLE, name, seed, checkout=baseline)
            detail = f"{ours:.2f} s against {theirs:.2f} s"
            report(name, theirs / ours, at_least=8 if d == 1 else None, detail=detail)
        else:
            report(name, 1000 * ours, "ms")


def large_samples(seed):
    heading("Large samples of three units, in CPU time")
    (small, _), (large, peak) = (run(LARGE_SAMPLE, n, 5, seed) for n in (20_000, 200_000))
    detail = f"{large:.1f} s against {small:.2f} s"
    report("d = 5: time at n = 200,000 over n = 20,000", large / small, at_most=12, detail=detail)
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    report("d = 5: peak memory of the process at n = 200,000", megabytes, "MB", at_most=1000)
    report("d = 20, n = 250,000", run(LARGE_SAMPLE, 250_000, 20, seed)[0], "s")


def random_teachers(seed, rounds):
    shapes = itertools.product(range(rounds), range(1, 6), (1, 2, 5), ("tanh", "logistic"))
    return [core.random_teacher(k, d, seed + i, activation) for i, k, d, activation in shapes]


def samples(teachers, seed):
    for replicate, (teacher, n) in enumerate(itertools.product(teachers, (50, 100, 400, 2000))):
        yield teacher, core.draw_sample(teacher, n, SIGMA, seed, replicate=replicate)


def maxima_at_the_truth(seed, rounds=20):
    heading("At k⁰: samples within 0.1 of a SciPy fit started at the teacher, or above it")
    groups = {
        "Presets": list(core.TEACHERS.values()) * (rounds // 2),
        "Random teachers, k⁰ = 1…5, d = 1, 2, 5": random_teachers(seed, rounds),
    }
    every = []
    for label, teachers in groups.items():
        gaps = []
        for teacher, sample in samples(teachers, seed):
            choice = core.select_hidden_units(*sample, sigma=SIGMA, activation=teacher.activation)
            reference = peers.scipy_from_teacher(*sample, teacher)
            gaps.append(shortfall(choice.rss[teacher.k - 1], reference))
            every.append(choice)
        detail = f"of {len(gaps)}; worst shortfall {max(gaps):.2f}"
        report(label, 100 * np.mean(np.array(gaps) <= 0.1), "%", at_least=99.5, detail=detail)
    report("Fits that converged", 100 * np.mean([choice.converged for choice in every]), "%")
    rises = sum((np.diff(choice.rss) > 0).any() for choice in every)
    report("Selections in which RSS rises with k", rises, "", at_most=0)


def maxima_beyond_the_truth(seed):
    heading("For k > k⁰: mean shortfall against 20 SciPy restarts, a lead counting as 0")
    gaps = []
    for d, name in PRESETS.items():
        teachers = core.TEACHERS[name], core.random_teacher(3, d, seed)
        for teacher, n in itertools.product(teachers, (100, 400, 1600)):
            sample = core.draw_sample(teacher, n, SIGMA, seed)
            choice = core.select_hidden_units(*sample, sigma=SIGMA, bound=DEFAULT_BOUND)
            for k in teacher.k + 1, 6:
                gaps.append(shortfall(choice.rss[k - 1], peers.scipy_restarts(*sample, k, seed)))
    detail = f"of {len(gaps)}; {np.mean(gaps):+.2f} with leads counted"
    mean = np.maximum(gaps, 0).mean()
    report("k⁰ + 1 and 6, n = 100 to 1,600", mean, "", at_most=1, detail=detail)


def two_seeds(seed, rounds=4):
    heading("Tables on which two seeds give the same k̂, with σ estimated")
    drawn = samples(random_teachers(seed, rounds), seed)
    groups = {
        "Random": [(sample, teacher.activation) for teacher, sample in drawn],
        "Real": [(sample, "tanh") for sample in peers.real_tables().values()] * rounds,
    }
    for label, tables in groups.items():
        same = []
        for index, (sample, activation) in enumerate(tables):
            first, second = (
                core.select_hidden_units(*sample, 0, seed=each, activation=activation).k_hat
                for each in (seed + 2 * index, seed + 2 * index + 1)
            )
            same.append(first == second)
        if same:
            report(label, 100 * np.mean(same), "%", at_least=97, detail=f"of {len(same)} pairs")


def small_tables(seed, count=60):
    heading(f"Overshoot with σ estimated at n = 50: the worst of d = 1…5, {count} samples each")
    for label, k in ("Pure noise", 0), ("One unit", 1):
        shares = []
        for d in range(1, 6):
            chosen = []
            for replicate in range(count):
                teacher = core.random_teacher(k, d, seed + replicate)
                sample = core.draw_sample(teacher, 50, SIGMA, seed + d, replicate=replicate)
                chosen.append(core.select_hidden_units(*sample, min_units=0).k_hat)
            shares.append(100 * np.mean(np.array(chosen) > k))
        detail = ", ".join(f"{share:.0f}" for share in shares)
        report(label, max(shares), "%", at_most=10, detail=detail)


def main(seed=None):
    seed = secrets.randbelow(10**6) if seed is None else seed
    heading(f"Model selection, seed {seed}")
    core.select_hidden_units(*core.draw_sample(core.TEACHERS["bump"], 50))  # compiles
    one_selection(seed)
    study(seed)
    growing_sample(seed)
    large_samples(seed)
    maxima_at_the_truth(seed)
    maxima_beyond_the_truth(seed)
    two_seeds(seed)
    small_tables(seed)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
