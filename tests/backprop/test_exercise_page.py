"""/exercise, in a browser."""

import io
import re
import zipfile

import pytest

import core
from core.backprop.marking import Question
from core.plots.exercise.handouts import class_pack
from tests.backprop.steps import take, wait_for_caption
from tests.backprop.test_exercise import by_hand


def test_a_student_works_a_step_on_a_phone_with_one_slip(visit):
    visitor = visit("/exercise?student=7", width=390, height=844, has_touch=True)
    page, exercise, slip = visitor.page, core.make_exercise(7), Question("δ", 1, 0)
    assert "practice, not an examination" in visitor.text()
    answers = by_hand(exercise, slip="slope", at=slip)
    page.get_by_label("s of layer 1, cell 1").tap()
    for question in exercise.questions:
        page.keyboard.type(answers[question].replace(".", ",") + "\n")
    page.get_by_text("27 of 28 right, 1 slip").wait_for()

    page.reload()
    page.get_by_label("δ of layer 2, cell 1").tap()
    assert "φ′(s) is missing" in page.locator(".exercise .message").inner_text()
    hint = visitor.click("Hint").page.locator(".exercise .maths").inner_text()
    assert "φ′" in hint
    assert not re.search(r"\d\.\d", hint)
    with visitor.context.expect_page() as opened:
        page.get_by_role("link", name="Show me").tap()
    visitor.page = opened.value
    formula = wait_for_caption(visitor, "Step 1 · Output δ").view("formula").inner_text()
    assert f"{abs(exercise.answer(slip)):.6g}" in formula

    visitor.page = page
    assert "0 of 28 right" in visitor.set("student", 8).text()
    assert page.get_by_label("s of layer 1, cell 1").input_value() == ""


@pytest.mark.parametrize(("query", "width"), [("", 390), ("?shape=3-3-2&difficulty=hard", 320)])
def test_a_phone_opens_on_the_first_cell_and_holds_the_width_of_the_diagram(visit, query, width):
    page = visit(f"/exercise{query}", width=width, height=760, has_touch=True).page
    first, *others = (cell.bounding_box() for cell in page.locator(".worksheet .unit").all())
    assert first["y"] + first["height"] < 650
    assert all(box["x"] + box["width"] <= width - 10 for box in (first, *others))


def test_a_teacher_downloads_the_sheets_of_the_class(visit):
    visitor = visit(
        "/exercise?first_student=5&shape=2-2-2&activation=tanh&class_size=3", height=1400
    )
    visitor.page.get_by_text("Sheets for a class").click()
    pack = zipfile.ZipFile(io.BytesIO(take(visitor, "sheets and keys")))
    drawn = [core.make_exercise(student, (2, 2, 2), "tanh") for student in (5, 6, 7)]
    assert pack.read("keys.tex") == zipfile.ZipFile(io.BytesIO(class_pack(drawn))).read("keys.tex")

    shapes = [(3, 3, 2), (2, 2, 2, 1)]  # the longest
    pack = zipfile.ZipFile(io.BytesIO(class_pack([core.make_exercise(1, s) for s in shapes])))
    for name in ("sheets.html", "keys.html"):
        visitor.page.goto("about:blank")
        visitor.page.set_content(pack.read(name).decode())
        printed = visitor.page.pdf(prefer_css_page_size=True)
        assert len(re.findall(rb"/Type /Page\b", printed)) == len(shapes)
