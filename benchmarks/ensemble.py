"""The ensemble, from Python and in Chromium."""

import os
import statistics
import subprocess
import sys
import tempfile

import numpy as np

import core
from benchmarks.report import heading, report, seconds
from core.recurrent import draws
from tests import harness
from ui.labs.ensemble.settings import POOLED_NETWORKS

LARGE_RUN = """
import resource, time, core
start = time.perf_counter()
core.simulate(core.RandomNetwork(n_neurons=100_000), 20, 20, pooled=True).moments()
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""

# Counts the display frames whose picture is new, and those that have none.
WATCH = """(selector) => {
  const seen = window.seen = {redraws: 0, blank: 0, pressed: 0, delay: null};
  const picture = () => [...document.querySelectorAll(selector)]
    .map(p => p.getAttribute('d')).join('');
  let last = picture();
  const press = (key) => Object.assign(seen, {pressed: key.timeStamp, delay: null});
  addEventListener('keydown', press, true);
  const look = () => {
    const now = picture();
    if (!now) seen.blank++;
    else if (now !== last) {
      seen.redraws++;
      seen.delay ??= performance.now() - seen.pressed;
      last = now;
    }
    requestAnimationFrame(look);
  };
  look();
}"""
OUR_PICTURE = '[data-view="activations"] .js-line'


def one_network_at_a_time(g, t_m, networks=10_000, n=100):
    rng, read = np.random.default_rng(0), np.empty(networks)
    for network in range(networks):
        weights, thresholds = rng.normal(0, n**-0.5, (n, n)), rng.normal(0, 0.1, n)
        x = rng.random(n)
        for _ in range(t_m):
            x = (1 + np.tanh(g * (weights @ x - thresholds))) / 2
        read[network] = x[0]
    return read


def from_python():
    heading("Ensemble from Python, against one network at a time")
    baseline = {t: seconds(lambda i, t=t: one_network_at_a_time(4 + i, t), 3) for t in (20, 100)}
    print(f"Baseline: {baseline[20]:.2f} s at t_m = 20, {baseline[100]:.2f} s at t_m = 100")

    def compare(what, target, t_m=20, new_seed=False, repeats=7, **options):
        def run(i):
            net = core.RandomNetwork(g=2.1 + 4 * i / repeats, theta_bar=0.2 * i / repeats)
            core.simulate(net, t_m, seed=new_seed * (i + 2), **options).moments()

        run(-1)
        time = seconds(run, repeats)
        report(what, baseline[t_m] / time, at_least=target, detail=f"{time * 1000:.1f} ms")

    draws.forget_draws()
    compare("Published protocol, draws kept", 15)
    report("Draws kept", draws.kept_bytes() / 1e6, "MB", at_most=150)
    compare("Published protocol, new seed", 5, new_seed=True)
    compare("Published protocol, t_m = 100", 3, t_m=100, new_seed=True)
    compare("Pooled, as the page opens", 300, repeats=41, networks=POOLED_NETWORKS, pooled=True)
    output = subprocess.check_output([sys.executable, "-c", LARGE_RUN], cwd=harness.ROOT)
    time, peak = map(float, output.split())
    report(
        "N = 100,000, 20 networks: peak memory", peak, "MB", at_most=1000, detail=f"{time:.2f} s"
    )


def key_press_ms(page, slider, presses):
    delays = []
    for _ in range(presses):
        slider.press("ArrowRight")
        page.wait_for_function("seen.delay !== null")
        delays.append(page.evaluate("seen.delay"))
        page.wait_for_timeout(600)
    return statistics.median(delays)


def drag_rates(browser, checkout):
    """By slider: redraws a second, and a remark."""
    rates = {}
    with harness.serve(cwd=checkout) as server:
        lab = harness.Visitor(browser, server.url)
        for name in ("g", "theta_bar", "sigma_j", "t_m"):
            lab.open("/ensemble").page.evaluate(WATCH, OUR_PICTURE)
            slider = lab.field(name).locator("[type=range]")
            start = lab.page.evaluate("performance.now()")
            lab.drag(slider, 0.05, 0.95 if name != "theta_bar" else 0.7, seconds=2)
            now, seen = lab.page.evaluate("[performance.now(), seen]")
            released = lab.settle().page.url.endswith(f"{name}={slider.input_value()}")
            detail = f"{seen['blank']} blank, ends on the released value: {released}"
            rates[name] = 1000 * seen["redraws"] / (now - start), detail
        lab.close()
    return rates


def in_chromium():
    """With BASELINE set to the folder of another checkout, its drags are measured too."""
    heading("Ensemble in Chromium")
    with harness.chromium() as browser:
        theirs = os.environ.get("BASELINE") and drag_rates(browser, os.environ["BASELINE"])
        for name, (rate, detail) in drag_rates(browser, harness.ROOT).items():
            report(f"Dragging {name}: redraws", rate, "/s", at_least=15, detail=detail)
            if theirs:
                report("  against the baseline", rate / theirs[name][0], at_least=2)
        with harness.serve() as server:
            lab = harness.Visitor(browser, server.url)
            lab.open("/ensemble").page.evaluate(WATCH, OUR_PICTURE)
            ours = key_press_ms(lab.page, lab.field("g").locator("[type=range]"), 15)
            lab.close()
        with plain_server() as server:
            page = harness.Visitor(browser, server.url).open("/", settle=False).page
            page.wait_for_selector(".barlayer path", state="attached")
            page.wait_for_timeout(1500)
            page.evaluate(WATCH, ".barlayer path")
            plain = key_press_ms(page, page.get_by_role("slider"), 7)
    detail = f"{ours:.0f} ms against {plain:.0f} ms"
    report("Key press to redraw, against plain Streamlit", plain / ours, at_least=10, detail=detail)


def plain_server():
    """Started outside the project, so that it has Streamlit's own settings."""
    options = ("--server.address=localhost", "--browser.gatherUsageStats=false")
    script = harness.ROOT / "benchmarks" / "plain_page.py"
    return harness.serve(*options, script=script, cwd=tempfile.gettempdir())


def main():
    from_python()
    in_chromium()


if __name__ == "__main__":
    main()
