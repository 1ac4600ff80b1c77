"""The BIC page in Chromium: the wait after a new seed, and the redraws as n, α and σ move."""

import statistics

from benchmarks.ensemble import WATCH
from benchmarks.report import heading, report
from tests import harness

TEACHERS = ("three-steps", "folds-2d", "tangle-5d")
SEEDS = (101, 102, 103)  # new to the server, so that nothing is cached
FIT = '[data-view="fit"] .js-line'
BARS = '[data-view="scores"] .barlayer path'

# Seconds from entering a seed to the fit on screen, and to the fit of the last size.
TIME_A_SEED = """async (seed) => {
  const picture = () => [...document.querySelectorAll('[data-view="fit"] .js-line')]
    .map(path => path.getAttribute('d')).join('');
  const until = async (ready) => {
    do await new Promise(requestAnimationFrame); while (!ready());
    return (performance.now() - start) / 1000;
  };
  const box = document.querySelector('[data-name="seed"] input');
  const [old, start] = [picture(), performance.now()];
  box.value = seed;
  box.dispatchEvent(new Event('change'));
  return [
    await until(() => picture() !== old),
    await until(() => !document.querySelector('[data-waiting]')),
  ];
}"""


def report_drag(lab, what, slider, picture, **target):
    """There and back, a second each way."""
    lab.page.evaluate(WATCH, picture)
    start = lab.page.evaluate("performance.now()")
    lab.drag(slider, 0.02, 0.98, seconds=1)
    lab.drag(slider, 0.98, 0.02, seconds=1)
    now, seen = lab.page.evaluate("[performance.now(), seen]")
    rate = 1000 * seen["redraws"] / (now - start)
    report(what, rate, "/s", detail=f"{seen['blank']} blank", **target)


def main():
    heading("/bic in Chromium")
    with harness.serve() as server, harness.chromium() as browser:
        lab = harness.Visitor(browser, server.url)
        for teacher in TEACHERS:
            lab.open(f"/bic?teacher={teacher}")
            times = [lab.settle().page.evaluate(TIME_A_SEED, seed) for seed in SEEDS]
            first, last = (1000 * statistics.median(each) for each in zip(*times, strict=True))
            detail = f"every n after {last:.0f} ms"
            report(f"{teacher}, new seed: the fit", first, "ms", at_most=1000, detail=detail)
            slider = lab.settle().page.get_by_role("slider", name="Sample size n")
            report_drag(lab, f"{teacher}, moving n: redraws", slider, FIT, at_least=15)
        slider = lab.open("/bic?penalty=family").field("alpha").locator("[type=range]")
        report_drag(lab, "Moving α: redraws", slider, BARS)
        slider = lab.open("/bic").field("sigma").locator("[type=range]")
        report_drag(lab, "Moving the noise: redraws", slider, FIT, at_least=8)


if __name__ == "__main__":
    main()
