"""The two backpropagation pages in Chromium, against a real server."""

import statistics
import time

from benchmarks.report import heading, report
from tests import harness

# Resolves once the frame that `act` leads to is painted, with the milliseconds that took.
_UNTIL_PAINTED = """async ([act, isAwaited]) => {
  const shown = new Promise(resolve => addEventListener('frame-shown', function heard() {
    if (!eval(isAwaited)) return;
    removeEventListener('frame-shown', heard);
    resolve();
  }));
  const began = performance.now();
  eval(act);
  await shown;
  await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - began;
}"""
_RATE = """const box = document.querySelector('[data-name=rate] input.number');
  box.value = %s; box.dispatchEvent(new Event('change'));"""
_ARROW = "document.body.dispatchEvent(new KeyboardEvent('keydown', {key: '%s', bubbles: true}))"
_CAPTION = "document.querySelector('.player .caption').textContent"
_PLAY = "document.querySelector('.player .primary').click()"
_COUNT_PICTURES = """() => {
  window.pictures = 0;
  document.querySelector('[data-view=fit]').addEventListener('redrawn', () => pictures++);
}"""
_PLAY_TO_THE_END = """() => new Promise(resolve => {
  const began = performance.now();
  let frames = 0;
  addEventListener('frame-shown', function count() {
    frames++;
    if (document.querySelector('.player .caption').textContent !== 'Epoch 1,000') return;
    removeEventListener('frame-shown', count);
    resolve([frames, (performance.now() - began) / 1000]);
  });
})"""


def training(visitor, name, link):
    """Each new rate is a run that no cache holds."""
    page, runs = visitor.open(link).page, []
    page.wait_for_selector(".player:not([data-playing])")
    for rate in (0.021, 0.022, 0.023):
        visitor.settle()
        wait = page.evaluate(_UNTIL_PAINTED, [_RATE % rate, f"{_CAPTION} === 'Epoch 1,000'"])
        page.evaluate(_UNTIL_PAINTED, [_PLAY, f"{_CAPTION} !== 'Epoch 1,000'"])
        frames, seconds = page.evaluate(_PLAY_TO_THE_END)
        runs.append((wait, 1000 / seconds, frames / seconds))
    wait, epochs, frames = map(statistics.median, zip(*runs, strict=True))
    report(f"{name}: epoch 1,000 after a change", wait, "ms")
    report(f"{name}: epochs a second", epochs, "", at_least=120)
    report(f"{name}: frames a second", frames, "", at_least=15)


def drags(visitor, name, link):
    # The rate has few stops: under a slow hand, they would limit the count of pictures.
    for control, seconds in (("rate", 0.5), ("noise", 1.5)):
        page = visitor.open(link).page
        page.evaluate(_COUNT_PICTURES)
        began = time.perf_counter()
        visitor.drag(visitor.field(control).locator("[type=range]"), 0, 1, seconds, release=False)
        rate = page.evaluate("pictures") / (time.perf_counter() - began)
        page.mouse.up()
        report(f"{name}: dragging the {control}", rate, "/s", at_least=8)


def stepper(visitor, name, link):
    page = visitor.open(link).page
    waits = []
    for _ in range(30):
        waits.append(page.evaluate(_UNTIL_PAINTED, [_ARROW % "ArrowRight", "true"]))
        page.wait_for_timeout(200)
    detail = f"slowest of {len(waits)}: {max(waits):.0f} ms"
    report(f"{name}: one move", statistics.median(waits), "ms", at_most=100, detail=detail)


def main():
    heading("Backpropagation in Chromium")
    if not harness.find_browser():
        print(harness.NO_BROWSER)
        return
    with harness.serve() as server, harness.chromium() as browser:
        visitor = harness.Visitor(browser, server.url)
        training(visitor, "Training 2-4-2-1", "/training")
        training(visitor, "Training 2-8-8-8-1, spiral", "/training?dataset=spiral")
        training(visitor, "Training six layers of 16", "/training?hidden=16,16,16,16,16,16")
        drags(visitor, "Training 2-4-2-1", "/training?epoch=1000")
        drags(visitor, "Training 2-8-8-8-1, spiral", "/training?dataset=spiral&epoch=1000")
        drags(visitor, "Training six layers of 16", "/training?hidden=16,16,16,16,16,16&epoch=1000")
        stepper(visitor, "Stepper 2-2-1", "/backprop")
        stepper(visitor, "Stepper six layers of 16", "/backprop?shape=2-16-16-16-16-16-16-1")


if __name__ == "__main__":
    main()
