"""The dynamics of one network, from Python and in Chromium."""

import inspect
import json
import os
import statistics
import subprocess
import sys
import time
import timeit

import numpy as np

import core
from benchmarks.ensemble import WATCH
from benchmarks.report import heading, report
from core.threads import serial_blas
from tests import harness

GAINS = np.linspace(0.06, 12, 200)
STEPS = 1000

# Each call, and how many times faster it should be than at release 0.1.
CALLS = {
    "run_network(Net(g=3), seed=1)": 5,
    "run_network(Net(g=7.5), 10_000, seed=1)": 5,
    "run_network(Net(g=10), 10_000, seed=1)": 5,
    "run_network(Net(g=10, n_neurons=10), 10_000)": None,
    "run_network(Net(g=10, n_neurons=500))": None,
    "[stability_loss(Net(), seed=seed) for seed in range(8)]": 3,
    "stability_loss(Net(n_neurons=300))": None,
    "sweep_gains(Net(), GAINS, seed=1)": None,
    "mean_field_separation(Net(g=8))": None,
    "transition(Net(theta_bar=1, sigma_j=0.5, j_bar=2))": None,
}

# From the edit of a setting to the redraw of the diagram, by the browser's clock.
TIME_DIAGRAM = """() => {
  window.timing = {};
  addEventListener('change', () => (timing = {start: performance.now()}), true);
  document.querySelector('[data-view="phases"]').addEventListener('redrawn', () => {
    requestAnimationFrame(() => (timing.ms ??= performance.now() - timing.start));
  });
}"""


def one_gain_at_a_time(net, seed):
    """The same measurements in plain NumPy: the mean activity and the exponent at each gain."""
    drawn = core.draw_network(net, seed)
    weights, thresholds = drawn.weights, drawn.thresholds
    means, logs = np.empty((2, len(GAINS), STEPS))
    for row, g in enumerate(GAINS):
        x = v = drawn.start
        for t in range(STEPS):
            x = (1 + np.tanh(g * (weights @ x - thresholds))) / 2
            v = 2 * g * x * (1 - x) * (weights @ v)
            length = np.sqrt(v @ v)
            v /= length
            means[row, t], logs[row, t] = x.sum() / len(x), np.log(length)
    return means[:, STEPS // 2 :], logs[:, STEPS // 2 :].mean(axis=1)


def against_a_plain_loop():
    heading("A 200-gain bifurcation and Lyapunov sweep, against a plain loop, in CPU time")
    for size, target in ((100, 10), (30, None), (300, None)):
        net = core.RandomNetwork(n_neurons=size)
        ours = cpu_seconds(lambda net=net: core.sweep_gains(net, GAINS, STEPS))
        with serial_blas():
            loop = cpu_seconds(lambda net=net: one_gain_at_a_time(net, 0), 1)
        detail = f"{ours * 1000:.0f} ms against {loop:.2f} s"
        report(f"N = {size}", loop / ours, at_least=target, detail=detail)


def each_function():
    """With BASELINE set to the folder of another checkout, as ratios to that one."""
    heading("Each function, in CPU time")
    ours = time_calls(harness.ROOT)
    theirs = os.environ.get("BASELINE") and time_calls(os.environ["BASELINE"])
    for call, target in CALLS.items():
        detail = f"{1000 * ours[call]:.1f} ms"
        if theirs:
            report(call, theirs[call] / ours[call], at_least=target, detail=detail)
        else:
            report(call, 1000 * ours[call], "ms")


def time_calls(checkout):
    script = f"""
import json, statistics, time, timeit
import numpy as np
from core import *
Net, GAINS = RandomNetwork, np.linspace(0.06, 12, 200)
{inspect.getsource(cpu_seconds)}
print(json.dumps({{call: cpu_seconds(lambda: eval(call)) for call in {list(CALLS)}}}))"""
    return json.loads(subprocess.check_output([sys.executable, "-c", script], cwd=checkout))


def cpu_seconds(work, repeats=5):
    """The median leaves out a first call that compiles."""
    return statistics.median(timeit.repeat(work, timer=time.process_time, repeat=repeats, number=1))


def drag_rate(lab, name):
    lab.page.evaluate(WATCH, '[data-view="traces"] .js-line')
    start = lab.page.evaluate("performance.now()")
    lab.drag(lab.field(name).locator("[type=range]"), 0.1, 0.9, seconds=3)
    now, seen = lab.page.evaluate("[performance.now(), seen]")
    return 1000 * seen["redraws"] / (now - start), f"{seen['blank']} blank"


def in_chromium():
    heading("Dynamics in Chromium, N = 100")
    with harness.chromium() as browser, harness.serve() as server:
        lab = harness.Visitor(browser, server.url)
        for name, link in (("g", "/dynamics"), ("theta_bar", "/dynamics?g=10")):
            rate, detail = drag_rate(lab.open(link), name)
            report(f"Dragging {name}: redraws", rate, "/s", at_least=10, detail=detail)

        lab.open("/dynamics?seed=7&sigma_j=1.1&t_m=100", settle=False)
        lab.view("traces").locator(".js-line").first.wait_for(state="attached")
        rate, detail = drag_rate(lab, "g")
        report("Dragging g while the slow panels compute", rate, "/s", at_least=10, detail=detail)
        lab.close()

        lab = harness.Visitor(browser, server.url, height=1150).open("/dynamics")
        lab.page.evaluate(TIME_DIAGRAM)
        delays = []
        for name, value in [("sigma_j", 1.2), ("j_bar", 2), ("j_bar", -3), ("sigma_theta", 0.3)]:
            delays.append(lab.set(name, value).page.evaluate("timing.ms"))
        detail = f"slowest {max(delays):.0f} ms"
        what = "New phase diagram, from the edit to the screen"
        report(what, statistics.median(delays), "ms", at_most=500, detail=detail)


def main():
    each_function()
    against_a_plain_loop()
    in_chromium()


if __name__ == "__main__":
    main()
