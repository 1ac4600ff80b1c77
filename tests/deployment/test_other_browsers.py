"""A short pass over every page in Firefox and in WebKit, which is Safari's engine."""

import contextlib
import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from tests import harness
from ui.site.pages import SECTIONS

pytestmark = pytest.mark.outside

PATHS = [page.path.replace("home", "") for pages in SECTIONS.values() for page in pages]
# Notes script errors, and takes each download's content in place of a dialog.
WATCH = """
  window.faults = [];
  addEventListener('error', (event) => faults.push(event.message));
  addEventListener('unhandledrejection', (event) => faults.push(String(event.reason)));
  HTMLAnchorElement.prototype.click = async function () {
    window.saved = [this.download, (await (await fetch(this.href)).blob()).size];
  };
"""
PICTURE = """return [...document.querySelectorAll('.board')].map(board => board.innerHTML).join()"""


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} was not found. .ci/run shows how to get it.")


@contextlib.contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    # Its own background requests go to a closed local port. Loopback is never proxied.
    for name, value in {"type": 1, "http": "127.0.0.1", "ssl": "127.0.0.1"}.items():
        options.set_preference(f"network.proxy.{name}", value)
    for name in ("http_port", "ssl_port"):
        options.set_preference(f"network.proxy.{name}", harness.free_port())
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextlib.contextmanager
def webkit():
    screen = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as display:
        try:
            env = os.environ | {"DISPLAY": f":{display.stdout.readline().strip()}"}
            env |= {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}  # there is no graphics card
            service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=env)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            display.terminate()


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with request.param() as running:
        running.set_window_size(1366, 900)
        yield running


def until(driver, script):
    return WebDriverWait(driver, 90, 0.1).until(lambda _: driver.execute_script(script), script)


def settle(driver):
    for _ in range(2):
        driver.execute_async_script("setTimeout(arguments[0], 200)")
        until(driver, f"return Boolean(({harness.IDLE})())")


def first(driver, selector):
    shown = (each for each in driver.find_elements("css selector", selector) if each.is_displayed())
    found = next(shown, None)
    if found:
        driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
        settle(driver)
    return found


@pytest.mark.parametrize("path", PATHS)
def test_a_page_loads_drags_steps_downloads_and_comes_back(driver, server_url, path):
    driver.get(f"{server_url}/{path}")
    driver.execute_script(WATCH)
    settle(driver)

    if step := first(driver, '.player [aria-label^="Previous"]'):
        step.click()  # which also stops one that plays
        settle(driver)
        before = int(first(driver, ".player").get_attribute("data-position"))
        first(driver, '.player [aria-label^="Next"]').click()
        until(driver, f"return document.querySelector('.player').dataset.position > {before}")
    if slider := first(driver, ".controls [type=range]"):
        before, link = driver.execute_script(PICTURE), driver.current_url
        hand = webdriver.ActionChains(driver, duration=30).click_and_hold(slider)
        hand.move_by_offset(-15, 0).move_by_offset(-15, 0).release().perform()
        settle(driver)
        assert driver.execute_script(PICTURE) != before
        assert driver.current_url != link
    if download := first(driver, '.card [aria-label="Download as PNG"]'):
        download.click()
        name, size = until(driver, "return window.saved")
        assert name.endswith(".png")
        assert size > 5000

    link, title = driver.current_url, first(driver, "h1").text
    first(
        driver, f'header a[href$="{"lesson-editor" if path == "lessons" else "lessons"}"]'
    ).click()
    until(driver, f"return document.querySelector('h1')?.innerText !== {title!r}")
    settle(driver)
    driver.back()
    until(driver, f"return document.querySelector('h1')?.innerText === {title!r}")
    settle(driver)
    assert driver.current_url == link
    assert driver.execute_script("return faults") == []
    assert not first(driver, ".notice.warning, [role=dialog]")
