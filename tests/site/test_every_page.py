"""What holds on every page."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from plotly import graph_objects as go

from ui.site.pages import SECTIONS

PATHS = [
    "/" if page.path == "home" else f"/{page.path}" for pages in SECTIONS.values() for page in pages
]
# Streamlit's markup, which breaks the list and role rules and which a page cannot change.
STREAMLITS_OWN = ["[data-testid=stSidebarNavItems]", "[data-testid=stFileUploaderDropzone]"]
OVERFLOW = "main => main.scrollWidth - main.clientWidth"


def violations(visitor):
    found = Axe().run(visitor.page, {"exclude": STREAMLITS_OWN}).response["violations"]
    return [(each["id"], [node["html"][:160] for node in each["nodes"][:3]]) for each in found]


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize(
    "look",
    [
        {"color_scheme": "light"},
        {"color_scheme": "dark", "width": 390, "height": 800, "has_touch": True},
    ],
    ids=["light projector", "dark phone"],
)
def test_it_draws_cleanly_and_accessibly(visit, path, look):
    visitor = visit(path, reduced_motion="reduce", **look)
    assert visitor.page.locator(".notice.warning, [data-testid=stException]").count() == 0
    assert not re.search(r"\b(nan|inf|None)\b", visitor.text())
    assert visitor.page.get_by_test_id("stMain").evaluate(OVERFLOW) <= 0
    assert visitor.page.evaluate("document.documentElement.dataset.theme") == look["color_scheme"]
    assert violations(visitor) == []
    for key in visitor.page.locator(".card:has(.plot)").evaluate_all(
        "c => c.map(e => e.dataset.view)"
    ):
        go.Figure(visitor.traces(key))  # raises on an attribute that Plotly does not know


@pytest.mark.parametrize(
    "path", ["/ensemble", "/dynamics", "/backprop", "/training", "/bic", "/identifiability"]
)
def test_presentation_mode_is_large_and_bare(visit, path):
    visitor = visit(f"{path}?present=1", reduced_motion="reduce")
    assert (
        visitor.page.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)")
        > 19
    )
    assert not visitor.page.get_by_role("navigation").is_visible()
    assert not re.search("Reproduce in Python|More settings|Share", visitor.text())
    box = visitor.page.locator(".card").first.bounding_box()
    assert box["y"] + box["height"] <= 768


def test_a_shared_link_shows_only_the_chosen_controls(visit):
    teacher = visit("/ensemble").set("g", 7).click("Share")
    teacher.page.get_by_text("Presentation mode").click()
    teacher.settle().page.get_by_role("combobox", name="Controls to show").click()
    teacher.page.get_by_role("option", name="Mean weight").click()
    link = teacher.settle().page.get_by_role("dialog").locator("code").inner_text()
    assert link == f"{teacher.url}/ensemble?g=7&present=1&controls=j_bar"
    assert teacher.page.get_by_alt_text("QR code").get_attribute("src").startswith("data:image/png")

    student = visit(link.removeprefix(teacher.url))
    assert student.table("moments") == teacher.table("moments")
    assert student.page.locator(".field").evaluate_all("f => f.map(e => e.dataset.name)") == [
        "j_bar"
    ]
    assert student.set("j_bar", 1).page.url.endswith("?g=7&j_bar=1&present=1&controls=j_bar")


def test_with_no_controls_the_picture_takes_the_whole_width(visit):
    board = visit("/ensemble?present=1&controls=").page.locator(".board").bounding_box()
    assert board["width"] > 1300


def test_it_works_inside_another_pages_frame(visit):
    outer = visit("/_stcore/health", settle=False)
    outer.page.set_content(f'<iframe width=1200 height=700 src="{outer.url}/ensemble?present=1">')
    inner = outer.page.frame_locator("iframe")
    inner.get_by_role("textbox", name="Gain g").fill("0")
    inner.get_by_role("textbox", name="Gain g").blur()
    inner.get_by_text("every activation is ½").wait_for()
