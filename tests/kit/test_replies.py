import asyncio
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.protocol import ProtocolVisitor

pytestmark = pytest.mark.slow


def test_a_panels_answer_survives_another_panels_request(server_url):
    """The second request comes at all moments around the end of the first one's rerun."""

    async def attend(rng):
        async with ProtocolVisitor(server_url, on_screen=0) as visitor:
            await visitor.open("/ensemble?networks=2&t_m=1")
            first, second = (panel for panel, _ in visitor.of_kind("panel")[1:])
            lost = 0
            for _ in range(30):
                answer = await visitor.send(first, {})
                await asyncio.sleep(rng.uniform(0, 0.01))
                await (await visitor.send(second, {})).wait()
                lost += not answer.is_set()
            return lost

    async def everyone():
        return await asyncio.gather(*(attend(random.Random(seed)) for seed in range(8)))

    with ThreadPoolExecutor(1) as thread:  # the browser tests keep an event loop in this one
        assert thread.submit(asyncio.run, asyncio.wait_for(everyone(), 120)).result() == [0] * 8
