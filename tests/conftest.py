import os

import pytest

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
    with harness.chromium() as running:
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


@pytest.fixture
def visit(browser, server_url):
    """visit("/ensemble?g=6") opens a new tab and waits for the page to be drawn."""
    visitors = []

    def open_link(link, *, url=server_url, settle=True, **context):
        visitors.append(harness.Visitor(browser, url, **context))
        return visitors[-1].open(link, settle=settle)

    yield open_link
    for visitor in visitors:
        visitor.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []
