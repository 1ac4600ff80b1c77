import contextlib
import os

import pytest
from playwright.sync_api import Error as PlaywrightError

from tests import harness


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI everything is installed, so a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")


@pytest.fixture(scope="session")
def browser():
    if not harness.find_browser():
        pytest.skip(harness.NO_BROWSER)
    # A test's visit is too short to repay optimising and caching the scripts.
    with harness.chromium("--js-flags=--max-opt=1", "--v8-cache-options=none") as running:
        yield running


@pytest.fixture(scope="session")
def server_url():
    """The dashboard: the one at NEURARIUM_URL, such as a container's, or else a new one."""
    if url := os.environ.get("NEURARIUM_URL"):
        yield url
        return
    with harness.serve() as server:
        yield server.url
        assert "Traceback" not in server.log.read_text(), server.log.read_text()


@pytest.fixture(scope="session")
def spare_tabs():
    """Tabs that earlier tests have finished with, each beside the options that made it."""
    return []


@pytest.fixture
def visit(browser, server_url, spare_tabs):
    """visit("/ensemble?g=6") opens a new session and waits for the page to be drawn.

    With `fresh=True`, its browser has nothing cached.
    """
    tabs = []

    def open_link(
        link, *, url=server_url, settle=True, fresh=False, width=1366, height=768, **more
    ):
        options = {"url": url, "reduced_motion": None, "color_scheme": None} | more
        media = {name: options.pop(name) for name in ("reduced_motion", "color_scheme")}
        spare = next((each for each in spare_tabs if each[0] == options and not fresh), None)
        if spare:
            spare_tabs.remove(spare)
        tab = spare[1] if spare else harness.Visitor(browser, **options)
        tab.page.set_viewport_size({"width": width, "height": height})
        tab.page.emulate_media(
            reduced_motion=media["reduced_motion"] or "no-preference",
            color_scheme=media["color_scheme"] or "light",
        )
        tab.is_altered = False
        tabs.append((options, tab))
        return tab.open(link, settle=settle)

    yield open_link
    faults = [fault for _, tab in tabs for fault in tab.faults]
    for options, tab in tabs:
        with contextlib.suppress(PlaywrightError):  # the test closed it, or stopped its server
            if not tab.is_altered:
                tab.start_afresh()
                spare_tabs.append((options, tab))
                continue
        tab.close()
    while len(spare_tabs) > 5:
        spare_tabs.pop(0)[1].close()
    assert faults == []
