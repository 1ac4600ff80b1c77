"""A real server and a real browser, for the tests and the benchmarks."""

import contextlib
import io
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import types
import urllib.request
from dataclasses import dataclass
from pathlib import Path

import core

ROOT = Path(__file__).parents[1]
NO_BROWSER = (
    "No browser found. Install Chromium or Chrome (Debian: apt-get install chromium), "
    "or set NEURARIUM_BROWSER to its path."
)
BROWSER_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
# What a test can do to a tab that would outlast it.
_LASTING = {"on", "route", "route_web_socket", "add_init_script", "emulate_media", "set_offline"}
IDLE = """() => document.querySelector('[data-test-script-state="notRunning"] .live')
  && !(performance.now() < window.answerDueBy) && !window.messagesToDraw
  && !document.querySelector('[data-busy], [data-refreshing], [data-waiting], [data-reporting]')
  && !document.querySelector('[data-postponed], [data-fetching]')
  && !document.querySelector('[data-testid=stSkeleton]')
  && !document.querySelector('[data-testid=stBidiComponentRegular]:not(:has(.live))')
  && [...document.querySelectorAll('.plot')].every(p => p.data || !p.clientWidth)"""
# Streamlit's own widgets show nothing between a click and the server's first word. On a busy
# machine, a message is drawn well after it arrives: surely so only once the browser is idle.
_NOTE_REQUESTS = """const send = WebSocket.prototype.send;
window.messagesToDraw = 0;
function noteMessage() {
  window.answerDueBy = 0;
  messagesToDraw += 1;
  setTimeout(() => requestIdleCallback(() => (messagesToDraw -= 1), {timeout: 2000}), 20);
}
WebSocket.prototype.send = function (message) {
  window.answerDueBy = performance.now() + 5000;
  this.addEventListener('message', noteMessage);
  send.call(this, message);
};"""


@dataclass
class Server:
    url: str
    port: int
    process: subprocess.Popen
    log: Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until_healthy(url, process, seconds=300):
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        with (
            contextlib.suppress(OSError),
            urllib.request.urlopen(f"{url}/_stcore/health", timeout=2),
        ):
            return True
        time.sleep(0.1)
    return False


@contextlib.contextmanager
def serve(*options, script="app.py", command=None, port=None, base="", cwd=ROOT, env=None):
    """Start the dashboard on a loopback port, and stop it afterwards."""
    port = port or free_port()
    command = command or [sys.executable, "-m", "streamlit", "run", str(script)]
    options = [f"--server.port={port}", "--server.headless=true", *options]
    if base:
        options.append(f"--server.baseUrlPath={base}")
    with tempfile.NamedTemporaryFile(suffix=".log") as log:
        process = subprocess.Popen(
            [*command, *options], cwd=cwd, stdout=log, stderr=log, env=os.environ | (env or {})
        )
        server = Server(
            f"http://localhost:{port}/{base}".rstrip("/"), port, process, Path(log.name)
        )
        try:
            assert wait_until_healthy(server.url, process), server.log.read_text()
            yield server
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()


def find_browser():
    names = [
        os.environ.get("NEURARIUM_BROWSER", ""),
        "chromium-headless-shell",  # the same engine without a browser's own windows, so lighter
        "chromium",
        "chromium-browser",
        "google-chrome",
    ]
    return next(filter(None, map(shutil.which, names)), None)


@contextlib.contextmanager
def chromium(*flags):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        options = [*BROWSER_FLAGS, *flags]
        browser = playwright.chromium.launch(executable_path=find_browser(), args=options)
        yield browser
        browser.close()


class Visitor:
    """One browser tab. `page` is Playwright's; `faults` lists errors and outside requests."""

    def __init__(self, browser, url, *, width=1366, height=768, **context):
        self.url = url
        self.context = browser.new_context(viewport={"width": width, "height": height}, **context)
        self.context.add_init_script(_NOTE_REQUESTS)
        self.page = self.context.new_page()
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(f"script error: {error.stack}"))
        self.page.on("request", self._note_request)
        self.page.on("console", self._note_lost_event)
        self.is_altered = False
        for owner, names in ((self.page, _LASTING), (self.context, _LASTING | {"new_cdp_session"})):
            for name in filter(lambda name, owner=owner: hasattr(owner, name), names):
                setattr(owner, name, self._altering(getattr(owner, name)))

    def _altering(self, method):
        def call(*args, **kwargs):
            self.is_altered = True
            return method(*args, **kwargs)

        return call

    def start_afresh(self):
        """Leave the session, and forget all but the scripts: loading them is most of a visit."""
        self.page.mouse.up()
        self.page.mouse.move(0, 0)
        self.page.goto(f"{self.url}/_stcore/health")
        self.page.evaluate("localStorage.clear(); sessionStorage.clear()")
        tools = self.context.new_cdp_session(self.page)
        tools.send("Page.resetNavigationHistory")
        tools.detach()
        self.is_altered, self.faults = False, []

    def _note_lost_event(self, message):
        if "different fragmentIds" in message.text:
            self.faults.append(message.text)

    def _note_request(self, request):
        origin = "/".join(self.url.split("/")[:3])
        if not request.url.startswith((origin, "blob:", "data:")):
            self.faults.append(f"request to {request.url}")

    def open(self, link, *, settle=True):
        self.page.goto(self.url + link)
        return self.settle() if settle else self

    def settle(self, seconds=90):
        """Wait until nothing is loading, computing or about to refresh."""
        while True:
            self.page.wait_for_function(IDLE, timeout=seconds * 1000, polling=20)
            self.page.wait_for_timeout(80)
            if self.page.evaluate(f"Boolean(({IDLE})())"):
                return self

    def field(self, name):
        return self.page.locator(f'.field[data-name="{name}"]')

    def set(self, name, value):
        """Set a control by its name in links, unfolding it if need be."""
        field = self.field(name)
        field.evaluate("row => row.closest('details')?.setAttribute('open', '')")
        control = field.locator("input:not([type=range]), select, textarea").first
        if isinstance(value, bool):
            control.set_checked(value)
        elif field.locator("select").count():
            control.select_option(str(value))
        else:
            control.fill(str(value))
            control.blur()
        return self.settle()

    def drag(self, slider, start=0.1, end=0.9, seconds=2.0, release=True):
        """Drag a range input between two shares of its track, at a hand's sixty moves a second."""
        box = slider.bounding_box()
        y, moves, began = box["y"] + box["height"] / 2, int(60 * seconds), time.monotonic()
        self.page.mouse.move(box["x"] + start * box["width"], y)
        self.page.mouse.down()
        for move in range(1, moves + 1):
            share = start + (end - start) * move / moves
            self.page.mouse.move(box["x"] + share * box["width"], y)
            time.sleep(max(began + move / 60 - time.monotonic(), 0))
        if release:
            self.page.mouse.up()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        return self.settle()

    def view(self, key):
        return self.page.locator(f'[data-view="{key}"]')

    def traces(self, key):
        """A chart's traces as drawn, with arrays as lists."""
        plain = "(_, v) => ArrayBuffer.isView(v) ? [...v] : v"
        script = f"plot => JSON.parse(JSON.stringify(plot.data, {plain}))"
        return self.view(key).locator(".plot").evaluate(script)

    def table(self, key):
        """A table's text, as {row heading: [cells]}."""
        script = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
        rows = self.view(key).locator("tbody tr").evaluate_all(script)
        return {heading: cells for heading, *cells in rows}

    def download(self, button):
        button.scroll_into_view_if_needed()
        self.settle()
        with self.page.expect_download() as download:
            button.click()
        return Path(download.value.path()).read_bytes()

    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    def run_python_sample(self):
        """Run the page's "Reproduce in Python" lines, and return the names they define."""
        fold = self.page.get_by_test_id("stExpander").filter(has_text="Reproduce in Python").first
        fold.evaluate("fold => fold.scrollIntoView()")  # at the foot of the window it stays stale
        self.settle()
        if fold.locator("details[open]").count() == 0:
            fold.locator("summary").click()
        return run_sample(fold.locator("code").text_content())

    def close(self):
        self.context.close()


def run_sample(code):
    """Run user-facing Python as if the package were installed. `printed` holds its output."""
    names, printed = {}, io.StringIO()
    sys.modules.setdefault("neurarium", types.SimpleNamespace(core=core))
    with contextlib.redirect_stdout(printed):
        exec(code, names)
    return names | {"printed": printed.getvalue()}
