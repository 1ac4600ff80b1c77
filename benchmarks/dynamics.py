"""The dynamics of one network, from Python and in Chromium."""

import statistics
from dataclasses import replace

import numpy as np

import core
from benchmarks.ensemble import WATCH
from benchmarks.report import heading, report, seconds
from core.threads import serial_blas
from tests import harness

GAINS = np.linspace(0.06, 12, 200)
STEPS = 1000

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
        for time in range(STEPS):
            x = (1 + np.tanh(g * (weights @ x - thresholds))) / 2
            v = 2 * g * x * (1 - x) * (weights @ v)
            length = np.sqrt(v @ v)
            v /= length
            means[row, time], logs[row, time] = x.sum() / len(x), np.log(length)
    return means[:, STEPS // 2 :], logs[:, STEPS // 2 :].mean(axis=1)


def from_python():
    heading("A 200-gain bifurcation and Lyapunov sweep, on one core")
    for size, target in ((100, 10), (30, None), (300, None)):
        net = core.RandomNetwork(n_neurons=size)
        ours = seconds(lambda seed, net=net: core.sweep_gains(net, GAINS, STEPS, seed))
        with serial_blas():
            loop = seconds(lambda seed, net=net: one_gain_at_a_time(net, seed), 3 if target else 1)
        detail = f"{ours * 1000:.0f} ms against {loop:.2f} s"
        what = f"N = {size}: against a plain loop over the gains"
        report(what, loop / ours, at_least=target, detail=detail)

    net = core.RandomNetwork()
    ours = seconds(lambda seed: core.sweep_gains(net, GAINS, STEPS, seed))
    loop = seconds(lambda i: [core.run_network(replace(net, g=g), STEPS, i) for g in GAINS], 3)
    report("N = 100: against a loop of run_network", loop / ours, at_least=10)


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
    from_python()
    in_chromium()


if __name__ == "__main__":
    main()
