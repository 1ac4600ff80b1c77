"""What a page fetches and draws, and what it leaves until it is wanted."""

from collections import Counter
from types import SimpleNamespace

from ui.kit import panels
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


def test_an_outdated_panel_off_screen_stops_asking_for_its_job(visit):
    lab = visit("/ensemble?t_m=100&seed=4242", settle=False)
    sweeps = lab.page.locator(".st-key-frame-sweeps")
    lab.page.locator(".st-key-frame-sweeps[data-waiting]").wait_for()
    lab.set("g", 5)
    assert sweeps.get_attribute("data-outdated") == ""
    sweeps.scroll_into_view_if_needed()
    assert lab.settle().traces("moments-against-g")[0]["x"] == [5, 5]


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
