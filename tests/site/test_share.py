"""The Share button, as a teacher uses it in front of a class."""

import pytest
import segno


def opened(teacher):
    teacher.click("Share").page.get_by_alt_text("QR code").wait_for()
    return teacher.page.get_by_role("dialog")


@pytest.mark.parametrize(("width", "height"), [(1366, 768), (390, 800)])
def test_the_warning_the_link_and_its_code_need_no_scrolling(visit, width, height):
    panel = opened(visit("/lessons", width=width, height=height))
    assert "works only on this computer" in panel.inner_text()
    box = panel.bounding_box()
    assert box["y"] + box["height"] <= height
    assert panel.evaluate("panel => panel.contains(document.activeElement)")


def test_the_code_fills_the_screen_from_the_keyboard(visit):
    teacher = visit("/lessons?lesson=selection&step=3")
    link = f"{teacher.url}/lessons?lesson=selection&step=3"
    opened(teacher).get_by_role("button", name="Enlarge for the room").press("Enter")
    large = teacher.page.locator("#qr-large")
    assert large.inner_text().strip() == link
    assert large.locator("img").bounding_box()["height"] > 640
    assert large.locator("img").get_attribute("src") == segno.make(link).png_data_uri(scale=8)
    teacher.page.keyboard.press("Enter")
    large.wait_for(state="hidden")


def test_the_choices_outlast_a_change_of_settings_but_not_of_page(visit):
    teacher = visit("/ensemble")
    opened(teacher).get_by_text("Presentation mode").click()
    teacher.settle().page.get_by_role("combobox", name="Controls to show").click()
    teacher.page.get_by_role("option", name="Weight spread", exact=True).click()
    teacher.settle().page.get_by_role("dialog").get_by_text("Share this view").click()
    teacher.click("Close")
    teacher.page.get_by_role("dialog").wait_for(state="hidden")
    link = opened(teacher.settle().set("g", 7)).locator("code")
    assert link.inner_text() == f"{teacher.url}/ensemble?g=7&present=1&controls=sigma_j"
    link.click()
    assert teacher.page.evaluate("String(getSelection())").strip() == link.inner_text()

    teacher.page.keyboard.press("Escape")
    teacher.settle().click("Lessons", "link").page.get_by_text(
        "Your prediction", exact=True
    ).wait_for()
    assert opened(teacher).locator("code").inner_text() == f"{teacher.url}/lessons"
