"""A teacher's own lesson: its file, its link, the editor, and a student's way through it."""

import base64
import zlib
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from core.limits import InputError
from tests import harness
from ui.site.lessons import files, library, prose
from ui.site.lessons.draft import Draft
from ui.site.lessons.lesson import Lesson

SAVED = (harness.ROOT / "tests/site/saved/lesson_version_1.toml").read_text()
HOSTILE = (
    "<img src=//localhost:9/a onerror=alert(1)> ![a](//localhost:9/b) www.example.org :red[é] "
    r"$\href{//localhost:9/c}{a}\text{<script>b</script>}\style{position:fixed}{c}$"
)


def test_the_manuals_example_opens():
    assert SAVED in (harness.ROOT / "docs/lessons.md").read_text()
    choice, number = files.read(b"\xef\xbb\xbf" + SAVED.replace("\n", "\r\n").encode()).steps
    assert (choice.solution, choice.page, choice.query) == ("Two peaks", "ensemble", {"g": "12"})
    assert [number.is_right(x) for x in (0.95, 0.96, 1.16, 1.17)] == [False, True, True, False]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "Line 2: “version” must be 1"),
        ("answer = 2", "answer = 3", "Line 9: In step 1, “answer” must be the right choice's"),
        ("answer = 1.06", "answer = 1,06", "not valid TOML.*line 20"),
        ("answer = 1.06", "answer = nan", "Line 20: In step 2, “answer” must be a number"),
        ("tolerance", "tolerence", "Line 21: In step 2, “tolerence” is not one of"),
        ('title = "Its kurtosis"', "", "Line 17: In step 2, “title” is missing"),
        ("/ensemble", "//example.org/ensemble", "Line 10: In step 1, “link” must lead to a lab"),
        ("/ensemble", "javascript:alert(1)", "Line 10"),
        ("{2}(1 + \\tanh gu)", "{", "Line 12: In step 1, “explanation” has a formula that cannot"),
        ("f_g(u)", r"\def\a{\a\a}\a", "Line 12.*formula"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(old, new, message):
    with pytest.raises(InputError, match=message):
        files.read(SAVED.replace(old, new).encode())


def test_a_damaged_or_swollen_link_is_refused():
    with pytest.raises(InputError, match="cut short"):
        files.unpack(files.pack(files.read(SAVED.encode()))[:-9])
    with pytest.raises(InputError, match="larger than"):
        files.unpack("~" + base64.urlsafe_b64encode(zlib.compress(bytes(10**7))).decode())


@settings(max_examples=50, derandomize=True, deadline=None)
@given(some.text(some.characters(codec="utf-8", exclude_characters="$\r"), max_size=60))
def test_any_words_come_back_from_a_link(words):
    step = {"title": f"a{words}", "link": "/bic", "explanation": words}
    lesson = Lesson.of({"title": "T", "step": [step]})
    assert files.unpack(files.pack(lesson)) == lesson


def test_a_copy_of_a_built_in_lesson_has_its_words_and_answers():
    for lesson in library.built_in().values():
        for ours, copy in zip(lesson.steps, Draft.copy_of(lesson).lesson().steps, strict=True):
            assert (copy.solution, copy.link) == (ours.solution, ours.link)
            assert copy.explanation.split() == ours.explanation.split()


def test_words_become_only_text_and_formulas():
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.extend([tag, *dict(attributes)])
    parser.feed(html := prose.paragraphs(HOSTILE + " $5 or $6"))
    assert set(found) <= {"p", "dir", "math", "display", "mrow", "mi", "mtext", "mstyle"}
    assert "math" in found
    assert "$5 or $6" in html


def test_a_bad_file_in_the_folder_leaves_the_others(tmp_path, monkeypatch):
    monkeypatch.setenv(library.FOLDER_SETTING, str(tmp_path))
    (tmp_path / "tp1.toml").write_text(SAVED)
    (tmp_path / "networks.toml").write_text(SAVED)
    (tmp_path / "tp2.toml").write_bytes(SAVED.replace("Its", "Déjà").encode("cp1252"))
    assert library.find("tp1").title == "Gain and shape"
    assert library.find("networks").title != "Gain and shape"
    renamed, garbled = library.in_folder()[1]
    assert "Rename it" in renamed
    assert garbled == "“tp2.toml” was refused. Line 18: the file must be saved as UTF-8."


STEPS_SAVED = "n => JSON.parse(localStorage['neurarium-lesson-draft'] ?? '{}').steps?.length === n"


def test_a_practical_is_made_on_screen_and_done_on_a_phone(visit, tmp_path):
    teacher = visit("/ensemble?g=12", reduced_motion="reduce")
    views = ["/dynamics?g=9", "/backprop", "/training", "/bic", "/identifiability"]
    for count, view in enumerate([None, *views], 1):
        if view:
            teacher.open(view, settle=False)
        teacher.page.get_by_role("button", name="Share").click()
        teacher.page.get_by_role("button", name="Add this view as a step").click()
        teacher.page.get_by_text(f"Edit your lesson ({count} step").wait_for()
        teacher.page.wait_for_function(STEPS_SAVED, arg=count)
    teacher.settle().click("Edit your lesson", "link")

    def word(number, **texts):
        teacher.view("contents").get_by_role("button").nth(number - 1).click()
        for key, text in texts.items():
            box = teacher.settle().page.locator(f'.field[data-name$=" {key}"] :is(input, textarea)')
            box.fill(text)
            box.blur()
        teacher.settle()

    word(1, title="=1+1", question=HOSTILE, choices="A bell\nDeux pics, 两个", answer="2")
    word(2, title="Exponent", answer="0,2", tolerance="0,1", explanation=r"It is $\ln\rho$.")
    teacher.click("Move up").click("Delete").click("Undo").page.reload()
    link = teacher.settle().page.locator("code").inner_text()
    saved = teacher.download(teacher.page.get_by_role("button", name="Download the lesson's file"))
    assert files.read(saved) == files.unpack(link.partition("lesson=")[2])

    student = visit(link.removeprefix(teacher.url), width=390, height=760, has_touch=True)
    assert "not a built-in lesson" in student.text()
    student.page.get_by_label("Your prediction, as a number").fill("0,25")
    student.page.keyboard.press("Enter")
    student.settle().click("Check it in the lab", "link")
    assert "/dynamics?g=9" in student.page.url
    student.click("Back to step 1", "link").page.get_by_text("The explanation").click()
    student.page.get_by_text("As you predicted: 0.2 ± 0.1").wait_for()
    assert student.view("explanation").locator("math").count() == 1
    assert "![a](//localhost:9/b)" in student.click("Next").text()
    assert student.view("question").locator("img, a, script, [style]").count() == 0
    student.click("A bell").page.reload()
    for _ in range(4):
        student.settle().click("Next")
    assert "1 of 2 predictions were right" in student.click("Summary").text()
    button = student.set("student", "Zoé").page.get_by_role("button", name="Download your")
    assert student.download(button).decode("utf-8-sig").splitlines()[1:] == [
        "1,Exponent,0.25,0.2 ± 0.1,right,Zoé,My lesson",
        '2,\'=1+1,A bell,"Deux pics, 两个",wrong,Zoé,My lesson',
    ]

    (tmp_path / "lesson.toml").write_text(SAVED)
    student.page.get_by_text("Open a lesson's file").click()
    student.page.locator("input[type=file]").set_input_files(tmp_path / "lesson.toml")
    student.page.get_by_role("heading", name="A high gain").wait_for()


@pytest.mark.parametrize("link", ["/lessons", "/lesson-editor"])
def test_a_refused_file_is_named_until_a_good_one_comes(visit, link):
    visitor = visit(link)
    if link == "/lessons":
        visitor.page.get_by_text("Open a lesson's file").click()
    refusal = visitor.page.get_by_text("“tp.toml” was refused. It is not valid TOML")
    for text, state in (("no lesson", "visible"), (SAVED, "detached")):
        file = {"name": "tp.toml", "mimeType": "text/plain", "buffer": text.encode()}
        visitor.settle().page.locator("input[type=file]").last.set_input_files(file)
        refusal.wait_for(state=state)
