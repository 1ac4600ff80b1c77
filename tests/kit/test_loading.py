"""What a page fetches and draws, and what it leaves until it is wanted."""

import math
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

from tests.kit.sample_tasks import Count
from ui.compute.jobs import Asker, Job, Turn
from ui.kit import panels
from ui.kit.compute import Drawing
from ui.kit.session import Session

FETCHED = "performance.getEntriesByType('resource').map(e => [e.name, e.initiatorType])"


def test_assets_are_announced_with_the_page_and_fetched_once(visit):
    lab = visit("/ensemble", fresh=True)
    ours = [(name, cause) for name, cause in lab.page.evaluate(FETCHED) if "/assets/" in name]
    assert set(Counter(name for name, _ in ours).values()) == {1}
    assert [cause for name, cause in ours if name.endswith("plotly.js")] == ["link"]


def test_folds_load_their_scripts_only_when_opened(visit):
    def heavy_scripts():
        names = " ".join(name for name, _ in lab.page.evaluate(FETCHED))
        return [word for word in ("katex", "Highlighter") if word in names]

    lab = visit("/ensemble", fresh=True)
    assert heavy_scripts() == []
    lab.click("Explain").click("Equations", "tab")
    lab.page.locator(".katex-display").first.wait_for()
    lab.click("Close")
    assert lab.run_python_sample()["net"].g == 4
    assert heavy_scripts() == ["katex", "Highlighter"]
    assert lab.set("g", 5).run_python_sample()["net"].g == 5


def test_a_chart_off_screen_catches_up(visit):
    lab = visit("/ensemble", width=390, height=300).set("g", 0)
    assert lab.view("transfer").bounding_box()["y"] > 300
    assert set(lab.traces("transfer")[0]["y"]) == {0.5}


def test_a_waiting_panel_asks_for_news_without_a_rerun_and_stops_once_outdated(visit):
    lab, asked, reruns = visit("/lessons"), [], []
    lab.page.route("**/live/news-sweeps", lambda route: asked.append(route.fulfill(json=False)))
    lab.page.on("websocket", lambda socket: socket.on("framesent", reruns.append))
    lab.open("/ensemble?t_m=100&seed=4242", settle=False)
    sweeps = lab.page.locator(".st-key-frame-sweeps")
    for _ in range(2):
        reruns.clear()
        with lab.page.expect_response("**/live/news-sweeps"):
            pass
    assert not any(b"panel-sweeps" in request for request in reruns)
    assert lab.set("g", 5).page.locator(".st-key-frame-sweeps[data-outdated]").count() == 1
    asked.clear()
    lab.page.wait_for_timeout(400)
    assert asked == []
    lab.page.unroute("**/live/news-sweeps")
    sweeps.scroll_into_view_if_needed()
    assert lab.settle().traces("moments-against-g")[0]["x"] == [5, 5]


def test_a_rerun_is_worth_it_for_a_first_picture_an_end_or_a_while_of_progress():
    first, second = (Job(name, Count(name), is_private=False) for name in "ab")
    asker = Asker(Turn(), is_main=True, on_screen=True, jobs=[first, second])
    drawing = Drawing(asker, [], began=math.inf, awaited={first: 0, second: 0})
    second.items = [1]
    assert not drawing.has_news()
    first.items = [1]
    assert drawing.has_news()
    drawing.awaited, first.items = {first: 1, second: 1}, [1, 2]
    assert not drawing.has_news()
    assert replace(drawing, began=-math.inf).has_news()
    assert not replace(drawing, began=-math.inf, awaited={first: 2}).has_news()
    second.task = None
    assert drawing.has_news()


def test_other_panels_wait_longer_while_a_class_is_busy(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(panels, "time", clock)
    monkeypatch.setattr(panels, "session", Session)
    pauses = []
    for start, changes_a_second in ((100, 1), (200, 25), (300, 60), (400, 1)):
        for change in range(5 * changes_a_second):
            now = start + change / changes_a_second
            panels.touch()
        pauses.append(round(panels._pause(), 1))
    assert pauses == [0.2, 1, 2, 0.2]
