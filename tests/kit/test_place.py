"""A visitor keeps their place: through Back, a frozen tab and hasty changes of page."""

import re


def gain(tab):
    return tab.field("g").locator("input.number").input_value()


def test_back_shows_what_each_link_says(visit):
    tab = visit("/ensemble")
    tab.click("Nearly binary", "link").click("One network at these settings", "link")
    assert "/dynamics?g=12" in tab.page.url
    tab.page.evaluate("history.go(-2)")
    tab.page.wait_for_selector('[data-view="activations"]')
    assert (gain(tab.settle()), tab.page.url) == ("4", f"{tab.url}/ensemble")
    tab.page.go_forward()
    tab.page.wait_for_url("**/ensemble?g=12")
    assert gain(tab.settle()) == "12"
    tab.page.go_back()
    assert (gain(tab.settle()), tab.page.url) == ("4", f"{tab.url}/ensemble")


def test_a_study_goes_on_after_its_tab_was_frozen(visit):
    tab = visit("/bic?study=true&replicates=500&seed=8128", settle=False)

    def samples():
        found = re.search(r"([\d,]+) of [\d,]+ samples", tab.text())
        return int(found[1].replace(",", "")) if found else 0

    while (before := samples()) < 20:
        tab.page.wait_for_timeout(50)
    tab.page.evaluate("() => { for (const end = Date.now() + 6000; Date.now() < end; ); }")
    counts = []
    for _ in range(10):
        tab.page.wait_for_timeout(100)
        counts.append(samples())
    assert counts == sorted(counts)
    assert counts[-1] > before


def test_leaving_pages_while_they_draw_throws_nothing(visit):
    tab = visit("/")
    for page in ("training", "dynamics", "bic", "your-data", "ensemble") * 2:
        tab.page.evaluate(
            """page => {
              history.pushState({}, '', page);
              dispatchEvent(new PopStateEvent('popstate'));
            }""",
            page,
        )
        tab.page.wait_for_timeout(350)
    assert tab.settle().view("activations").is_visible()
    assert tab.faults == []
