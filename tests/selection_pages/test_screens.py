"""The two pages on a projector and on a phone."""

import pytest

FONT_SIZE = "parseFloat(getComputedStyle(document.documentElement).fontSize)"
NAMES = "fields => fields.map(field => field.dataset.name)"


def span(*locators):
    """From the top of the highest to the foot of the lowest."""
    boxes = [locator.bounding_box() for locator in locators]
    return min(box["y"] for box in boxes), max(box["y"] + box["height"] for box in boxes)


@pytest.mark.parametrize(
    "link",
    [
        "/bic?teacher=edited&max_units=2&alpha=1.1",
        "/bic?study=true&replicates=2&sizes=25,100",
        "/identifiability?valley=free",
        "/identifiability?topic=melting&w2=0",
        "/identifiability?topic=ratio&replicates=2",
        "/identifiability?topic=hypotheses",
        "/identifiability?topic=hypotheses&a=1,-0.5&b=0.5,-0.5&w=2,-2",
    ],
)
def test_a_presentation_fits_a_projector_in_large_type(visit, link):
    lab = visit(f"{link}&present=1")
    assert lab.page.locator(".plot").count() >= 2
    assert lab.page.evaluate(FONT_SIZE) > 19
    assert lab.page.get_by_test_id("stMain").evaluate("main => main.scrollHeight") <= 768


@pytest.mark.parametrize(
    ("link", "names"),
    [("/bic?max_units=3", ["bound", "sigma"]), ("/identifiability?topic=hypotheses", ["input_df"])],
)
def test_a_link_leaves_only_the_controls_that_it_names(visit, link, names):
    lab = visit(f"{link}&present=1&controls={','.join(names)}")
    assert sorted(lab.page.locator(".field").evaluate_all(NAMES)) == names
    assert lab.page.locator(".h4-verdict, .family, .st-key-presets").count() == 0


def test_on_a_phone_each_slider_is_beside_what_it_moves(visit):
    lab = visit("/bic?max_units=3", width=390, height=700, has_touch=True)
    tabs, player = lab.page.locator(".st-key-tabs-study"), lab.page.locator(".player")
    assert span(tabs, player, lab.view("fit"))[1] <= 700
    top, foot = span(lab.view("scores"), lab.field("alpha"), lab.page.locator(".h4-verdict"))
    assert foot - top <= 600


@pytest.mark.parametrize(("link", "count"), [("/bic?max_units=3", 2), ("/identifiability", 1)])
def test_the_equations_are_typeset_only_once_unfolded(visit, link, count):
    lab = visit(link, height=1400)
    assert lab.page.locator(".katex").count() == 0
    lab.page.get_by_text("The equations").click()
    lab.page.locator(".katex-display").first.wait_for()
    assert lab.page.locator(".katex-display").count() == count
    assert lab.page.locator(".katex-error").count() == 0
