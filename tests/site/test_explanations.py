"""The words around the labs: glossary, introductions, equations and messages."""

import pytest

from core.limits import InputError, Range
from core.plots.views import Table
from tests import harness
from ui.kit.fields import Labels, Number
from ui.site import explanations
from ui.site.pages import SECTIONS

PHONE = {"width": 390, "height": 760, "has_touch": True, "is_mobile": True}


def test_every_page_of_a_lab_has_its_equations():
    paths = [page.path for lab, pages in SECTIONS.items() if lab for page in pages]
    files = [harness.ROOT / "ui/labs" / path.replace("-", "_") / "equations.md" for path in paths]
    assert [file.parent.name for file in files if not file.exists()] == []


def test_the_glossary_has_one_entry_for_each_spelling():
    words = [w.lower() for each in explanations.terms() for w in (each["term"], *each["also"])]
    assert len(words) == len(set(words))
    assert {"mean field", "kurtosis", "lyapunov exponent", "teacher", "rss", "h-4"} <= set(words)


def test_a_term_is_defined_by_hover_and_keyboard_and_the_introduction_is_one_click_away(visit):
    tab = visit("/ensemble?present=1")
    tip, word = tab.page.get_by_role("tooltip"), tab.page.locator("dfn[data-term=kurtosis]").first
    word.hover()
    assert "aplatissement" in tip.inner_text()
    tab.page.keyboard.press("Escape")
    assert not tip.is_visible()
    tab.field("g").locator("dfn").focus()
    assert "how steep" in tip.inner_text()

    dialog = tab.click("Explain").page.get_by_role("dialog")
    dialog.locator("figure svg").nth(2).wait_for()
    assert "subtracted" in dialog.inner_text()
    tab.click("Equations", "tab")
    dialog.locator(".katex").first.wait_for()


def test_marked_text_is_replaced_whole(visit):
    tab = visit("/lessons")
    tab.page.locator(".st-key-lesson-step dfn").first.wait_for()
    stepped = tab.click("Next").click("Next").text()
    assert stepped == visit("/lessons?step=3").text()


def test_on_a_phone_a_tap_defines_a_term_and_the_menu_closes_on_a_choice(visit):
    tab = visit("/ensemble", **PHONE)
    tab.field("g").locator("dfn").tap()
    box = tab.page.get_by_role("tooltip").bounding_box()
    assert 0 <= box["x"] <= 390 - box["width"]
    tab.page.get_by_test_id("stExpandSidebarButton").tap()
    tab.page.get_by_role("link", name="Lessons").tap()
    tab.page.wait_for_selector('[data-testid=stSidebar][data-collapsed="true"]', state="attached")
    assert "/lessons" in tab.settle().page.url


def test_the_chosen_theme_survives_a_link_to_another_page(visit):
    tab = visit("/lessons", color_scheme="light")
    tab.page.get_by_test_id("stMainMenu").click()
    tab.page.get_by_role("menuitemradio", name="Dark").click()
    tab.page.wait_for_selector("html[data-theme=dark]", state="attached")
    assert tab.open("/ensemble").page.evaluate("document.documentElement.dataset.theme") == "dark"


def test_messages_name_controls_by_their_labels():
    labels = Labels(n_neurons="Neurons N", t_m="Time t_m", rate="Learning rate ε", k="Units")
    assert labels.worded("Reduce n_neurons or t_m.") == "Reduce “Neurons N” or t_m."
    assert labels.worded("k must be small, as k is.") == "“Units” must be small, as k is."
    assert labels.worded("No column “n_neurons” or my_x.") == "No column “n_neurons” or my_x."


@pytest.mark.parametrize(
    ("text", "allowed", "value"),
    [
        ("2,5", Range(0, 10), 2.5),
        ("1,500", Range(0, 10), 1.5),
        ("1,500", Range(100, 5000), 1500),
        ("1,500", Range(1, 5000, whole=True), 1500),
        ("10 000", Range(1, 10**5), 10_000),
        ("1,500", Range(0, 5000), None),
    ],
)
def test_a_comma_is_read_where_only_one_reading_is_allowed(text, allowed, value):
    if value is None:
        with pytest.raises(InputError, match="unclear"):
            Number("x", 1, allowed).parse(text)
    else:
        assert Number("x", 1, allowed).parse(text) == value


@pytest.mark.parametrize(
    ("column", "shown"),
    [
        ([1234.5678, 9.87654, -0.5], ["1,234.57", "9.88", "−0.50"]),
        ([0.5, 2.0], ["0.5", "2.0"]),
        ([1 / 3, float("nan")], ["0.3333", "undefined"]),
        ([1.0, 2e-12], ["1.000e+00", "2.000e−12"]),
    ],
)
def test_a_column_has_one_number_format(column, shown):
    table = Table("t", "", ["", "x"], [["row", value] for value in column])
    assert [row[1] for row in table.describe()["rows"]] == shown
