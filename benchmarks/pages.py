"""Each page's first load, and its answer to each main control, beside a plain Streamlit page."""

import statistics
import time

from benchmarks.classroom import PAGES
from benchmarks.ensemble import plain_server
from benchmarks.report import heading, report
from tests import harness

# From a change to the first display frame after any view has changed.
WATCH_ANSWER = """() => {
  const answer = window.answer = {delay: null};
  addEventListener('input', (event) => {
    new MutationObserver((_, observer) => {
      observer.disconnect();
      requestAnimationFrame(() => (answer.delay = performance.now() - event.timeStamp));
    }).observe(document.querySelector('.board .grid, .st-key-lesson-step'),
               {subtree: true, childList: true, attributeFilter: ['d', 'href']});
  }, {once: true, capture: true});
}"""


def first_load(browser, url, link, picture):
    """Seconds to a first picture, in a browser with nothing cached."""
    visitor = harness.Visitor(browser, url)
    start = time.perf_counter()
    visitor.open(link, settle=False).page.wait_for_selector(picture, state="attached")
    elapsed = time.perf_counter() - start
    visitor.close()
    return elapsed


def control_delays(visitor, link):
    controls = ".controls > .fields :is([type=range], select, [type=checkbox])"
    for index in range(visitor.open(link).page.locator(controls).count()):
        page = visitor.open(link).page
        control = page.locator(controls).nth(index)
        name = control.evaluate("input => input.closest('.field').dataset.name")
        page.evaluate(WATCH_ANSWER)
        control.press("Space" if control.get_attribute("type") == "checkbox" else "ArrowDown")
        page.wait_for_timeout(100)
        delay = visitor.settle().page.evaluate("answer.delay")
        if delay is not None:
            yield name, delay


def main():
    heading("First load and controls of each page")
    with harness.chromium() as browser:
        with plain_server() as server:
            loads = [first_load(browser, server.url, "/?networks=0", ".barlayer") for _ in range(3)]
        plain = statistics.median(loads)
        print(f"A plain Streamlit page with two charts, computing nothing: {plain:.2f} s")
        with harness.serve() as server:
            first_load(browser, server.url, "/lessons", ".field")
            for link in PAGES:
                picture = ".field" if link == "/lessons" else ".card .main-svg"
                load = first_load(browser, server.url, link, picture)
                visitor = harness.Visitor(browser, server.url, reduced_motion="reduce")
                delays = ", ".join(f"{n} {ms:.0f}" for n, ms in control_delays(visitor, link))
                visitor.close()
                detail = f"{load:.2f} s; controls, in ms: {delays or 'none'}"
                report(f"{link}: first load, against the plain page", plain / load, detail=detail)


if __name__ == "__main__":
    main()
