"""Speed of the selection lab against R's nnet and scikit-learn, and how close its fits come to
the maximum. Every run draws new samples; `python -m benchmarks.selection SEED` repeats one."""

import itertools
import secrets
import statistics
import subprocess
import sys
import time

import numpy as np

import core
from benchmarks import selection_peers as peers
from benchmarks.report import heading, report, seconds
from core.threads import usable_cores

SIGMA = 0.4
PRESETS = {1: "three-steps", 2: "cross-2d", 5: "pair-5d"}
STUDY_SIZES = [25 * 2**i for i in range(8)]

LARGE_SAMPLE = """
import resource, sys, time, core
x, y = core.draw_sample(core.TEACHERS["pair-5d"], int(sys.argv[1]), seed=int(sys.argv[2]))
start = time.perf_counter()
core.select_hidden_units(x, y)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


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
        start = time.perf_counter()
        choice = core.select_hidden_units(x, y, sigma=SIGMA)
        ours = time.perf_counter() - start
        runs.append((theirs / ours, ours, theirs))
    ratio, ours, theirs = sorted(runs)[1]
    detail = f"{ours * 1e3:.0f} ms against {theirs * 1e3:.0f} ms"
    report(f"n = {n:,}, d = {teacher.d}", ratio, at_least=2, detail=detail)
    marks = np.where(choice.at_bound, "*", " ")
    print(f"    max l_n, {'ours':<13}", *map("{:>9.1f}{}".format, choice.log_likelihood, marks))
    print(f"    max l_n, {name:<13}", *map("{:>9.1f} ".format, log_likelihood(rss, n)))
    return ratio


def one_selection(seed):
    heading("One selection, k = 1…6, against the faster peer with 5 restarts")
    if not peers.has_nnet():
        print("R with nnet was not found: the peer is scikit-learn alone.")
    print("* marks a fit on the boundary of the compact set. The peers have no bound.")
    cells = itertools.product(PRESETS.values(), (100, 1000, 5000))
    ratios = [one_cell(core.TEACHERS[name], n, seed) for name, n in cells]
    report("Geometric mean", statistics.geometric_mean(ratios), at_least=5)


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
        report(f"{name}, d = {teacher.d}", theirs / ours, at_least=25, detail=detail)


def large_samples(seed):
    heading("Large samples, d = 5")

    def run(n):
        command = [sys.executable, "-c", LARGE_SAMPLE, str(n), str(seed)]
        return map(float, subprocess.check_output(command).split())

    (small, _), (large, peak) = run(20_000), run(200_000)
    detail = f"{large:.1f} s against {small:.2f} s"
    report("Time at n = 200,000 over n = 20,000", large / small, at_most=12, detail=detail)
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    report("Peak memory of the process at n = 200,000", megabytes, "MB", at_most=1000)
    sizes = np.geomspace(20, 20_000, 40).round()
    for name in PRESETS.values():
        sample = core.draw_sample(core.TEACHERS[name], 20_000, SIGMA, seed)
        spent = seconds(lambda _, xy=sample: list(core.select_along(*xy, sizes, sigma=SIGMA)), 1)
        report(f"40 sizes from 20 to 20,000, {name}", spent, "s")


def maxima_at_the_truth(seed, rounds=6):
    heading("At k⁰: samples within 0.1 of a SciPy fit started at the teacher, or above it")
    sizes, every = [50, 100, 400, 2000], []
    shapes = list(itertools.product(range(1, 6), (1, 2, 5), ("tanh", "logistic")))
    groups = {
        "Presets": list(core.TEACHERS.values()) * rounds,
        "Random teachers, k⁰ = 1…5, d = 1, 2, 5": [
            core.random_teacher(k, d, seed + i, activation)
            for i, (k, d, activation) in itertools.product(range(rounds // 2), shapes)
        ],
    }
    for label, teachers in groups.items():
        alone, growing = [], []
        for replicate, teacher in enumerate(teachers):
            x, y = core.draw_sample(teacher, sizes[-1], SIGMA, seed, replicate=replicate)
            options = {"sigma": SIGMA, "activation": teacher.activation}
            for step in core.select_along(x, y, sizes, **options):
                sample = x[: step.n], y[: step.n]
                reference = peers.scipy_from_teacher(*sample, teacher)
                choice = core.select_hidden_units(*sample, **options)
                alone.append(shortfall(choice.rss[teacher.k - 1], reference))
                growing.append(shortfall(step.rss[teacher.k - 1], reference))
                every += [choice, step]
        for how, gaps in ("alone", alone), ("growing", growing):
            detail = f"of {len(gaps)}; worst shortfall {max(gaps):.2f}"
            share = 100 * np.mean(np.array(gaps) <= 0.1)
            report(f"{label}, {how}", share, "%", at_least=99, detail=detail)
    report("Fits that converged", 100 * np.mean([choice.converged for choice in every]), "%")
    rises = sum((np.diff(choice.rss) > 0).any() for choice in every)
    report("Selections in which RSS rises with k", rises, "", at_most=0)


def maxima_beyond_the_truth(seed):
    heading("For k > k⁰: mean shortfall against 20 SciPy restarts, a lead counting as 0")
    gaps = {"alone": [], "growing": []}
    for d, name in PRESETS.items():
        for teacher in core.TEACHERS[name], core.random_teacher(3, d, seed):
            x, y = core.draw_sample(teacher, 1600, SIGMA, seed)
            path = core.select_along(x, y, STUDY_SIZES[:-1], sigma=SIGMA)
            for step in (step for step in path if step.n in (100, 400, 1600)):
                sample = x[: step.n], y[: step.n]
                choice = core.select_hidden_units(*sample, sigma=SIGMA)
                for k in teacher.k + 1, 6:
                    reference = peers.scipy_restarts(*sample, k, seed)
                    gaps["alone"].append(shortfall(choice.rss[k - 1], reference))
                    gaps["growing"].append(shortfall(step.rss[k - 1], reference))
    for how, values in gaps.items():
        detail = f"of {len(values)}; {np.mean(values):+.2f} with leads counted"
        mean = np.maximum(values, 0).mean()
        report(f"k⁰ + 1 and 6, n = 100 to 1,600, {how}", mean, "", at_most=1, detail=detail)


def small_tables(seed, samples=60):
    heading(f"Overshoot with σ estimated at n = 50: the worst of d = 1…5, {samples} samples each")
    for label, k in ("Pure noise", 0), ("One unit", 1):
        shares = []
        for d in range(1, 6):
            chosen = []
            for replicate in range(samples):
                teacher = core.random_teacher(k, d, seed + replicate)
                sample = core.draw_sample(teacher, 50, SIGMA, seed + d, replicate=replicate)
                chosen.append(core.select_hidden_units(*sample, min_units=0).k_hat)
            shares.append(100 * np.mean(np.array(chosen) > k))
        detail = ", ".join(f"{share:.0f}" for share in shares)
        report(label, max(shares), "%", at_most=10, detail=detail)


def main(seed=None):
    seed = secrets.randbelow(10**6) if seed is None else seed
    heading(f"Model selection, seed {seed}")
    core.select_hidden_units(*core.draw_sample(core.TEACHERS["bump"], 50))  # loads BLAS
    one_selection(seed)
    study(seed)
    large_samples(seed)
    maxima_at_the_truth(seed)
    maxima_beyond_the_truth(seed)
    small_tables(seed)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
