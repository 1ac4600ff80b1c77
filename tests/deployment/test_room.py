"""A room's network: plain HTTP under another name, and phones that lose their session."""

import pytest

from tests import harness


@pytest.fixture
def room_browser(browser):
    """Unlike localhost, this name is no secure context, so browsers withhold some of their API."""
    flags = [*harness.BROWSER_FLAGS, "--host-resolver-rules=MAP room.test 127.0.0.1"]
    launched = browser.browser_type.launch(executable_path=harness.find_browser(), args=flags)
    yield launched
    launched.close()


def test_a_room_can_use_the_lab_and_share_its_address(room_browser):
    hosts = {"STREAMLIT_SERVER_ALLOWED_HOSTS": "localhost room.test"}
    with harness.serve("--server.address=127.0.0.1", env=hosts) as server:
        address = f"http://room.test:{server.port}"
        student = harness.Visitor(room_browser, address).open("/ensemble").set("g", 0)
        assert not student.page.evaluate("isSecureContext")
        assert "every activation is ½" in student.text()
        png = student.view("potentials").get_by_role("button", name="PNG")
        assert student.download(png).startswith(b"\x89PNG")
        share = student.click("Share").page.get_by_role("dialog")
        assert share.locator("code").inner_text() == f"{address}/ensemble?g=0"
        assert "only on this computer" not in share.inner_text()
        assert student.faults == []


def test_open_pages_carry_on_when_their_sessions_are_gone(visit):
    changes = {
        "/ensemble": ("g", 6, 0),
        "/backprop": ("rate", 0.3, 1),
        "/training": ("epochs", 30, 20),
        "/bic": ("seed", 5, 6),
        "/dynamics": ("g", 3, 9.5),
    }

    def shown(lab):
        return lab.page.locator(".st-key-frame-lab .board").all_inner_texts()

    with harness.serve() as server:
        labs = {path: visit(path, url=server.url, reduced_motion="reduce") for path in changes}
        lesson = visit("/lessons?step=2", url=server.url)
        for path, (name, before, _) in changes.items():
            labs[path].set(name, before)
    for lab in labs.values():
        lab.page.wait_for_selector(
            "[data-test-connection-state]:not([data-test-connection-state=CONNECTED])"
        )
    # The second server has the setting that Streamlit Community Cloud forces.
    with harness.serve("--runner.fastReruns=true", port=server.port):
        for path, (name, before, after) in changes.items():
            lab = labs[path]
            lab.page.wait_for_selector("[data-test-connection-state=CONNECTED]", timeout=90_000)
            assert lab.settle().field(name).locator("input.number").input_value() == str(before)
            link = lab.set(name, after).page.url.removeprefix(server.url)
            assert link == f"{path}?{name}={after}"
            assert shown(lab) == shown(visit(link, url=server.url, reduced_motion="reduce"))
        lesson.page.wait_for_selector("[data-test-connection-state=CONNECTED]", timeout=90_000)
        assert lesson.settle().click("Next").page.url.endswith("step=3")
        assert "step=3" in lesson.click("Share").page.get_by_role("dialog").inner_text()

        hasty = labs["/ensemble"]  # each click interrupts the run that the last one began
        for name in ("Nearly binary", "Nearly linear") * 3:
            hasty.page.get_by_role("link", name=name).dispatch_event("click")
        assert hasty.settle().page.url.endswith("/ensemble?g=0.5")
        assert shown(hasty) == shown(visit("/ensemble?g=0.5", url=server.url))
