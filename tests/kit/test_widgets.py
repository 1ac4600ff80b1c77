import pytest

from tests import harness


@pytest.fixture(scope="module")
def demo_url(browser):
    script = harness.ROOT / "tests" / "kit" / "demo_app.py"
    with harness.serve(script=script, env={"PYTHONPATH": str(harness.ROOT)}) as server:
        yield server.url


@pytest.fixture
def demo(visit, demo_url):
    return visit("/", url=demo_url)


def shown_frame(demo):
    return int(demo.view("count").inner_text())


def test_the_player_steps_by_strides_and_tells_other_panels(demo):
    demo.click("Next one").click("Next ten")
    assert shown_frame(demo) == 10
    for key in ("ArrowRight", "ArrowRight", "Shift+ArrowRight", "ArrowLeft"):
        demo.page.keyboard.press(key)
    assert shown_frame(demo.settle()) == 19
    assert demo.traces("ramp")[0]["y"] == list(range(20))
    assert "Stopped at 19." in demo.text()


def test_playing_sends_nothing_to_the_server(visit, demo_url):
    demo, sent = visit("/", url=demo_url), []
    demo.page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    demo.open("/?preset=long")
    sent.clear()
    demo.page.get_by_role("button", name="Play").click()
    demo.page.wait_for_function("document.querySelector('.player').dataset.position > 15")
    assert sent == []
    demo.click("Pause")
    assert sent


def test_the_position_is_in_the_link_and_outlasts_a_new_look(demo):
    demo.set("preset", "long")
    demo.page.get_by_role("slider", name="Time").fill("2900")
    demo.settle().page.get_by_label("B", exact=True).check()
    assert shown_frame(demo.settle()) == 2900
    assert demo.page.url.endswith("?preset=long&at=2900&extras=b")
    demo.page.reload()
    assert shown_frame(demo.settle()) == 2900
    assert shown_frame(demo.set("frames", 60)) == 59


def test_a_drag_is_drawn_without_a_rerun_and_linked_on_release(visit, demo_url):
    demo, sent = visit("/", url=demo_url, settle=False), []
    demo.page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    demo.open("/?at=49")
    sent.clear()
    demo.drag(demo.field("slope").get_by_role("slider"), 0.5, 1, seconds=0.3, release=False)
    demo.page.wait_for_function("document.querySelector('.plot').data[0].y[10] === 20")
    assert sent == []
    demo.page.mouse.up()
    assert demo.settle().page.url.endswith("?at=49&slope=2")
    assert shown_frame(demo) == 49
    assert demo.traces("ramp")[0]["y"][10] == 20


def test_a_click_on_a_chart_reports_its_place(demo):
    box = demo.view("ramp").locator(".nsewdrag").bounding_box()
    demo.page.mouse.click(box["x"] + 0.4 * box["width"], box["y"] + 20)
    assert demo.settle().view("picked").inner_text().strip() == "20"


def test_refused_text_is_named_and_changes_nothing(demo):
    demo.set("sizes", "<b>many</b>").set("extras", True)
    demo.set("frames", 9999)
    assert "“9999” was not used: Frames must be a whole number from 2 to 5,000" in demo.text()
    assert "frames" not in demo.page.url
    assert demo.field("frames").locator("input.number").input_value() == "50"


def test_text_stays_text_on_screen_and_in_downloads(demo):
    table = demo.view("hostile")
    assert table.locator("img").count() == 0
    assert table.locator(".title").inner_text() == "<img src=x onerror=alert(1)> $a$ =1+1"
    csv = demo.download(table.get_by_role("button", name="CSV")).decode("utf-8-sig")
    names, values = csv.splitlines()
    assert names == "'=1+1,<img src=x onerror=alert(1)> $a$ =1+1,Table,Settings"
    assert values.startswith("'@x,-1.5,<img")
    assert rb"{\$}a{\$}" in demo.download(table.get_by_role("button", name="LaTeX"))


def test_figures_download_with_their_legend(demo):
    chart = demo.view("ramp")
    assert demo.download(chart.get_by_role("button", name="PNG")).startswith(b"\x89PNG")
    svg = demo.download(chart.get_by_role("button", name="SVG")).decode()
    assert svg.startswith("<svg")
    assert ">ramp<" in svg


def test_a_preset_resets_the_zoom_and_a_slider_keeps_it(demo):
    def left_end():
        return demo.view("ramp").locator(".plot").evaluate("plot => plot.layout.xaxis.range[0]")

    demo.drag(demo.view("ramp").locator(".nsewdrag"), 0.4, 0.8, seconds=0.1)
    assert demo.set("slope", 0.5) and left_end() > 10
    assert demo.set("preset", "long") and left_end() == 0


def test_the_link_catches_up_when_the_browser_refuses_a_write(demo):
    refuse_once = """() => {
      history.replaceState = () => { delete history.replaceState; throw new Error('too many'); };
    }"""
    demo.page.evaluate(refuse_once)
    demo.set("slope", 0.5).page.wait_for_url("**/?slope=0.5")
    assert demo.page.get_by_role("dialog").count() == 0


@pytest.mark.parametrize("is_click_first", [True, False])
def test_a_click_and_an_edit_at_one_moment_are_both_heard(demo, is_click_first):
    both = """async (isClickFirst) => {
      const box = document.querySelector('[data-name=slope] input.number');
      const acts = [
        () => document.querySelector('.st-key-share button').click(),
        () => Object.assign(box, {value: '0.5'}).dispatchEvent(new Event('change')),
      ];
      for (const act of isClickFirst ? acts : acts.reverse()) {
        act();
        for (let wait = 0; wait < 20; wait++) await null;  // promises run, and timers do not
      }
    }"""
    demo.page.evaluate(both, is_click_first)
    demo.page.get_by_role("dialog").wait_for()
    demo.page.wait_for_url("**/?slope=0.5")
