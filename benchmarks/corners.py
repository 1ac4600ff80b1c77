"""Every page at the corners of its limits, under a memory cap, while a neighbour moves a slider."""

import asyncio
import random
import sys
from urllib.parse import urlencode

import numpy as np

from benchmarks.classroom import memory_mb
from benchmarks.protocol import ProtocolVisitor
from benchmarks.report import heading, report
from tests import harness
from tests.site.lab_results import SETTINGS
from ui.kit.fields import Choice, Number, Several, Toggle

CAP_BYTES = 1_000_000_000  # on each process's data, reserved or used
LARGEST_TEXT = {
    "hidden": "16,16,16,16,16,16",
    "shape": "16-16-16-16-16-16-16-16",
    "sizes": ",".join(str(20_000 - 100 * step) for step in range(11, -1, -1)),
}


def extremes(name, field):
    if isinstance(field, Number):
        return [field.format(field.allowed.low), field.format(field.allowed.high)]
    if isinstance(field, Several):
        return ["", ",".join(field.options)]
    if isinstance(field, Choice):
        return list(field.options)
    if isinstance(field, Toggle):
        return ["false", "true"]
    return [field.format(field.default), LARGEST_TEXT.get(name, field.format(field.default))]


def corner_links(mixtures):
    """All settings at their lowest, then highest; each at both ends alone; then random mixtures."""
    rng = random.Random(0)
    for page, settings in SETTINGS.items():
        ends = {name: extremes(name, field) for name, field in settings.fields.items()}
        queries = [{name: values[end] for name, values in ends.items()} for end in (0, -1)]
        if mixtures:
            queries += [{name: values[end]} for name, values in ends.items() for end in (0, -1)]
        for _ in range(mixtures):
            queries.append(
                {n: rng.choice(values) for n, values in ends.items() if rng.random() < 0.4}
            )
        yield from dict.fromkeys(f"/{page}?{urlencode(query)}" for query in queries)


def capped_server():
    streamlit = [sys.executable, "-m", "streamlit", "run", "app.py"]
    # Arrow's allocator would reserve a gigabyte that it never touches, and the cap would count it.
    env = {"ARROW_DEFAULT_MEMORY_POOL": "system", "MIMALLOC_ARENA_RESERVE": "32MiB"}
    return harness.serve(command=["prlimit", f"--data={CAP_BYTES}", *streamlit], env=env)


async def try_link(url, link, seconds):
    """The time to the first answer, and any errors in the next `seconds` of work."""
    async with ProtocolVisitor(url, on_screen=9) as visitor:
        delay = await visitor.open(link)
        await visitor.settle(seconds)
    return delay, visitor.errors


async def try_all(server):
    async def neighbour():
        async with ProtocolVisitor(server.url) as visitor:
            await visitor.open("/ensemble")
            while True:
                delays.append(await visitor.change("g", random.uniform(1, 10)))
                memory.append(memory_mb(server))
                await asyncio.sleep(0.4)

    delays, memory, answers, failed = [], [], {}, 0
    watching = asyncio.create_task(neighbour())
    for link in corner_links(mixtures=25):
        answers[link], errors = await try_link(server.url, link, seconds=3)
        if errors:
            failed += 1
            print(f"  {link}: {errors[0]}", flush=True)
    watching.cancel()
    slowest = max(answers, key=answers.get)
    report("Links that failed", failed, "", at_most=0, detail=f"of {len(answers)}")
    report("Slowest first answer", 1000 * answers[slowest], "ms", detail=slowest)
    detail = f"longest {1000 * max(delays):.0f} ms"
    report(
        "The neighbour's slider: p95",
        1000 * np.percentile(delays, 95),
        "ms",
        at_most=400,
        detail=detail,
    )
    report("Peak memory", max(memory), "MB", at_most=1000)


def main():
    heading("Corners of the limits")
    with capped_server() as server:
        asyncio.run(try_all(server))
        if "Traceback" in server.log.read_text():
            print(server.log.read_text())


if __name__ == "__main__":
    main()
