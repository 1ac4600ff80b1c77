"""The CPU time that one change costs the server and its workers, until the page is quiet.

With BASELINE set to the folder of another checkout, that one is measured too.
"""

import os
import statistics

import psutil

from benchmarks.report import heading, report
from tests import harness

# Each page's control, values for it, and how many times less it should cost than at release 0.1.
CHANGES = {
    "/training": ("rate", (0.021, 0.034, 0.047), 6),
    "/bic": ("sigma", (0.37, 0.43, 0.46), 8),
    "/dynamics": ("g", (3.3, 4.7, 7.1), 4),
}


def cpu_seconds(server):
    root = psutil.Process(server.process.pid)
    return sum(sum(each.cpu_times()[:4]) for each in (root, *root.children(recursive=True)))


def costs(browser, checkout):
    found = {}
    with harness.serve(cwd=checkout) as server:
        for page, (name, values, _) in CHANGES.items():
            tab, spent = harness.Visitor(browser, server.url).open(page), []
            for value in values:
                tab.page.wait_for_selector("[data-playing]", state="detached", timeout=90_000)
                before = cpu_seconds(server)
                tab.set(name, value)
                tab.page.wait_for_selector("[data-playing]", state="detached", timeout=90_000)
                tab.settle().page.wait_for_timeout(300)
                spent.append(cpu_seconds(server) - before)
            found[page] = statistics.median(spent)
            tab.close()
    return found


def main():
    heading("CPU time of one change, until all is quiet")
    with harness.chromium() as browser:
        ours = costs(browser, harness.ROOT)
        theirs = os.environ.get("BASELINE") and costs(browser, os.environ["BASELINE"])
    for page, (_, _, target) in CHANGES.items():
        report(page, 1000 * ours[page], "ms")
        if theirs:
            detail = f"{1000 * theirs[page]:.0f} ms"
            report(
                "  against the baseline", theirs[page] / ours[page], at_least=target, detail=detail
            )


if __name__ == "__main__":
    main()
