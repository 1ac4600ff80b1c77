import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks import corners

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def capped():
    if not shutil.which("prlimit"):
        pytest.skip("The memory cap needs Linux's prlimit.")
    with corners.capped_server() as server:
        yield server


@pytest.mark.parametrize("link", list(corners.corner_links(mixtures=0)), ids=lambda link: link[:24])
def test_every_setting_at_its_limit_gives_a_result_or_a_reason(capped, link):
    with ThreadPoolExecutor(1) as thread:  # Playwright may hold this thread's event loop
        _, errors = thread.submit(asyncio.run, corners.try_link(capped.url, link, 3)).result()
    assert errors == [], capped.log.read_text()
