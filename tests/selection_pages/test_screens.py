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
    [
        ("/bic?max_units=3", ["a", "alpha", "bound", "sigma"]),
        ("/identifiability?topic=hypotheses", ["input_df"]),
        ("/identifiability?seed=0", ["b2", "w2"]),
    ],
)
def test_a_link_shows_the_controls_that_it_names_and_no_other(visit, link, names):
    lab = visit(f"{link}&present=1&controls={','.join(names)}")
    assert sorted(lab.page.locator(".field").evaluate_all(NAMES)) == names
    assert lab.page.locator(".st-key-presets").count() == 0
    if "w2" in names:
        assert lab.set("w2", 3).set("b2", 1).table("parameters")["Two units"][4:6] == [
            "1.00",
            "3.00",
        ]


def test_on_a_phone_the_noise_is_on_screen_with_the_fit(visit):
    lab = visit("/bic?max_units=3", width=390, height=760, has_touch=True)
    (_, picture_foot), (top, foot) = span(lab.view("fit")), span(lab.field("sigma"))
    assert picture_foot <= top and foot <= 760
