"""A class on one server, over loopback: python -m benchmarks.classroom [name …].

The visitors run in this process, on the same cores as the server.
"""

import asyncio
import contextlib
import random
import sys
import time
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import psutil

from benchmarks.ensemble import plain_server
from benchmarks.protocol import ProtocolVisitor
from benchmarks.report import heading, report
from tests import harness

ENSEMBLE_SLIDERS = ("g", "theta_bar", "sigma_j", "t_m")
STUDY = "/bic?study=true&seed={seed}"
PAGES = [
    *("/ensemble", "/dynamics", "/backprop", "/training", "/bic"),
    *("/identifiability", "/published", "/your-data", "/lessons", "/"),
]
SOAK_MINUTES = 15


@dataclass
class Tally:
    delays: dict = field(default_factory=dict)  # seconds, by page
    errors: list = field(default_factory=list)
    early: list = field(default_factory=list)  # the delays while the class is still arriving
    catch_ups: list = field(default_factory=list)  # from a last change until all panels are whole
    pictures: list = field(default_factory=list)  # from a change until the main picture is final
    began: float = field(default_factory=time.monotonic)

    def note(self, page, delay):
        self.delays.setdefault(page, []).append(delay)
        if time.monotonic() - delay < self.began + 10:
            self.early.append(delay)

    def p95_ms(self, page=None):
        delays = self.delays[page] if page else [*chain(*self.delays.values())]
        return 1000 * np.percentile(delays, 95) if delays else np.inf

    def summary(self):
        changes = sum(map(len, self.delays.values()))
        return f"{changes} changes, {len(self.errors)} errors {self.errors[:1] or ''}"


def random_value(rng, control):
    """Off the slider's steps where it can be, so that no two visitors ask for the same thing."""
    if control["name"] == "seed":
        return rng.randrange(10**6)
    if control["stops"]:
        return rng.choice(control["stops"])
    value = rng.uniform(*control["track"])
    return round(value) if control["whole"] else round(value, 5)


async def attend(
    url,
    link,
    tally,
    rng,
    seconds,
    *,
    names=None,
    on_screen=2,
    stock=False,
    period=1,
    uneven=False,
    stay=False,
):
    """Arrive within five seconds, then move a main slider (or one of `names`) every `period`.

    `uneven` makes that an average. With `stay`, wait at the end for every panel on screen.
    """
    await asyncio.sleep(rng.uniform(0, 5))
    page = link.partition("?")[0]
    try:
        async with ProtocolVisitor(url, on_screen) as visitor:
            await visitor.open(link)
            changed = time.monotonic() - period  # an even visitor starts at once
            moments = sorted(rng.uniform(0, seconds) for _ in range(seconds // period))
            for gap in np.diff([0, *moments]) if uneven else [period] * len(moments):
                await asyncio.sleep(changed + gap - time.monotonic())
                changed = time.monotonic()
                controls = [
                    control
                    for control in visitor.fields
                    if (control["name"] in names if names is not None else _is_main_slider(control))
                ]
                if stock:
                    tally.note(page, await visitor.move_stock_slider(rng.uniform(0, 12)))
                elif controls:
                    control = rng.choice(controls)
                    value = random_value(rng, control)
                    tally.note(page, await visitor.change(control["name"], value))
            if stay:
                assert await visitor.settle(120), "a panel never caught up"
                tally.catch_ups.append(time.monotonic() - changed)
            tally.errors += visitor.errors
            tally.pictures += visitor.picture_delays
    except Exception as error:
        tally.errors.append(f"{page}: {error!r}")


def _is_main_slider(control):
    return control["kind"] == "Slider" and not control["folded"]


def one_page_class(url, link, size, seconds, **options):
    async def everyone():
        rngs = [random.Random(f"{size} {index} {options}") for index in range(size)]
        await asyncio.gather(*(attend(url, link, tally, rng, seconds, **options) for rng in rngs))

    tally = Tally()
    asyncio.run(everyone())
    return tally


def largest_class(url, link, sizes, **options):
    held = 0
    for size in sizes:
        tally = one_page_class(url, link, size, 40, **options)
        print(f"  {size} visitors: p95 {tally.p95_ms():.0f} ms, {tally.summary()}", flush=True)
        if tally.p95_ms() > 250 or tally.errors:
            break
        held = size
    return held


def report_class(what, tally, **target):
    report(f"{what}: p95", tally.p95_ms(), "ms", detail=tally.summary(), **target)
    report("  in the first 10 s", 1000 * np.percentile(tally.early, 95), "ms", **target)
    report(
        "  main picture final: p95", 1000 * np.percentile(tally.pictures, 95), "ms", at_most=1000
    )
    detail = f"longest {max(tally.catch_ups):.1f} s"
    report("  all in place, after the last change", np.median(tally.catch_ups), "s", detail=detail)


def ensemble():
    heading("A class on /ensemble, one change a second each")
    for what, options in (
        ("60 visitors", {}),
        ("60 at random moments", {"uneven": True}),
        ("60 with the sweeps on screen too", {"on_screen": 3}),
        ("Both at once", {"on_screen": 3, "uneven": True}),
    ):
        options |= {"names": ENSEMBLE_SLIDERS, "stay": True}
        with harness.serve() as server:
            tally = one_page_class(server.url, "/ensemble", 60, 40, **options)
        report_class(what, tally, at_most=250)


def labs():
    heading("60 visitors on one lab, a change every five seconds on average")
    for page in ("/dynamics", "/backprop", "/training", "/bic", "/identifiability"):
        with harness.serve() as server:
            tally = one_page_class(server.url, page, 60, 40, period=5, uneven=True, stay=True)
        report_class(page, tally)


def largest():
    heading("The largest class that keeps p95 within 250 ms")
    with harness.serve() as server:
        ours = largest_class(server.url, "/ensemble", range(60, 300, 10), names=ENSEMBLE_SLIDERS)
    with plain_server() as server:
        plain = largest_class(server.url, "/?networks=0", range(2, 40, 2), stock=True)
    detail = f"{ours} against {plain}"
    report("Largest class, against a plain page computing nothing", ours / plain, detail=detail)


def mixed():
    heading("A mixed class of 30, of whom 5 run different studies")

    async def everyone(url):
        studies = [
            attend(
                url,
                STUDY.format(seed=seed),
                tally,
                random.Random(seed),
                60,
                names=("c", "alpha"),
                on_screen=9,
            )
            for seed in range(101, 106)
        ]
        others = [
            attend(url, PAGES[i % len(PAGES)], tally, random.Random(i), 60) for i in range(25)
        ]
        await asyncio.gather(*studies, *others)

    tally = Tally()
    with harness.serve() as server:
        asyncio.run(everyone(server.url))
    report("All sliders: p95", tally.p95_ms(), "ms", at_most=400, detail=tally.summary())
    for page in tally.delays:
        report(f"  on {page}", tally.p95_ms(page), "ms", at_most=400)


def memory_mb(server):
    """The server and its workers together, with the pages they share counted once."""
    root, total = psutil.Process(server.process.pid), 0
    for process in (root, *root.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 1e6


def soak():
    heading(f"{SOAK_MINUTES} minutes of 30 visitors coming, going and changing seeds")
    deadline = time.monotonic() + 60 * SOAK_MINUTES

    async def seat(url, rng):
        while time.monotonic() < deadline:
            link = rng.choice([*PAGES, "/ensemble", "/ensemble?pooled=false", STUDY])
            link, names = link.format(seed=rng.randrange(10**6)), rng.choice([None, ("seed",)])
            stay, on_screen = rng.randrange(5, 40), rng.choice([2, 9])
            await attend(url, link, tally, rng, stay, names=names, on_screen=on_screen)

    async def watch(server):
        for minute in range(1, SOAK_MINUTES + 1):
            readings = []
            for _ in range(30):
                await asyncio.sleep(2)
                readings.append(memory_mb(server))
            peaks.append(max(readings))
            print(
                f"  minute {minute}: mean {np.mean(readings):.0f} MB, peak {max(readings):.0f} MB",
                flush=True,
            )

    async def everyone(server):
        await asyncio.gather(
            watch(server), *(seat(server.url, random.Random(i)) for i in range(30))
        )

    tally, peaks = Tally(), []
    with harness.serve() as server:
        asyncio.run(everyone(server))
    report("Peak memory", max(peaks), "MB", at_most=908, detail=tally.summary())
    report("Sliders meanwhile: p95", tally.p95_ms(), "ms")


if __name__ == "__main__":
    classes = {run.__name__: run for run in (ensemble, labs, largest, mixed, soak)}
    for name in sys.argv[1:] or classes:
        classes[name]()
