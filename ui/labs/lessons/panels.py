"""A lesson, step by step: predict, look, read why, and hand in the summary."""

from html import escape

import streamlit as st

from core.limits import InputError
from core.plots.views import Markup
from ui.host.uploads import upload_button
from ui.kit import address, storage
from ui.kit.board import board
from ui.kit.boxes import boxes
from ui.kit.fields import Text
from ui.kit.panels import main_panel, notice
from ui.labs.lessons.predictions import NUMBER, Predictions, name_of
from ui.labs.lessons.settings import SETTINGS
from ui.site import layout, navigation
from ui.site.lessons import files, library, prose, way_back
from ui.site.lessons.lesson import Lesson, Step


@main_panel
def lesson() -> None:
    name = SETTINGS["lesson"]
    chosen = library.find(name)
    predictions, number = Predictions(chosen), min(SETTINGS["step"], len(chosen.steps) + 1)
    contents, reading = layout.controls_and_picture(docked=False)
    with contents:
        SETTINGS.controls("lesson")
        with st.container(key="lesson-contents"):
            _contents(chosen, number)
    with reading, st.container(key="lesson-step"):
        if name not in library.built_in():
            notice("This is not a built-in lesson. Its words and answers are its author's.", "info")
        if number > len(chosen.steps):
            _summary(predictions)
        else:
            _step(predictions, number)
        with st.container(horizontal=True, key="lesson-buttons"):
            st.button("Previous", disabled=number == 1, on_click=_go_to, args=(number - 1,))
            label, changes = _onward(name, chosen, number)
            st.button(label, "onward", type="primary", on_click=SETTINGS.update, kwargs=changes)
    if number <= len(chosen.steps):
        with st.container(key="on-paper"):
            board("handout", Markup("handout", "", _handout(chosen)))
    if not address.presenting():
        _other_lessons()
    storage.connect(predictions.key)


def _go_to(step: int) -> None:
    SETTINGS.update(step=step)


def _onward(name: str, chosen: Lesson, number: int) -> tuple[str, dict[str, object]]:
    """The label of the button that follows a step, and the settings that it changes."""
    if number <= len(chosen.steps):
        return "Next" if number < len(chosen.steps) else "Summary", {"step": number + 1}
    names = list(library.built_in())
    if name not in names:
        return "Back to the first step", {"step": 1}
    following = names[(names.index(name) + 1) % len(names)]
    return f"Another lesson: {library.find(following).subject}", {"lesson": following}


def _contents(chosen: Lesson, number: int) -> None:
    titles = [f"{place} · {step.title}" for place, step in enumerate(chosen.steps, 1)]
    buttons = "".join(
        f'<button data-pick="{place}" aria-current="{str(place == number).lower()}">'
        f"{prose.inline(title)}</button>"
        for place, title in enumerate([*titles, "Your predictions"], 1)
    )
    view = Markup("contents", "", buttons)
    board("contents", view, on_pick=lambda event: _go_to(int(event["pick"])))


def _heading(place: str, chosen: Lesson, title: str) -> str:
    return (
        f'<p class="place">{place} · <bdi>{prose.inline(chosen.title)}</bdi></p>'
        f'<h2 dir="auto">{prose.inline(title)}</h2>'
    )


def _step(predictions: Predictions, number: int) -> None:
    chosen = predictions.lesson
    step = chosen.steps[number - 1]
    guess, name = predictions.of(step), name_of(step)
    asking = _heading(f"Step {number} of {len(chosen.steps)}", chosen, step.title)
    asking += prose.paragraphs(step.question) + _choices(step, guess)
    board(
        "question",
        Markup("question", "", asking),
        on_pick=lambda event: predictions.note(dict([event["pick"].split()])),
    )
    with st.container(key="lesson-number"):
        if step.answer is not None and not step.choices:
            typed = predictions.typed.get(name, "")
            box = Text("Your prediction, as a number", typed)
            boxes("prediction", {name: box}, predictions.note, _problem(typed))
    task = f"<p><b>In the lab:</b> <bdi>{prose.inline(step.look_at)}</bdi></p>"
    board("task", Markup("task", "", task if step.look_at else ""))
    query = step.query | way_back.query(SETTINGS["lesson"], number)
    navigation.link(step.page, "Check it in the lab", query)
    if explained := _verdict(step, guess) + prose.paragraphs(step.explanation):
        with st.expander("The explanation", key=f"explanation-{name}"):
            board(f"explanation-{name}", Markup("explanation", "", explained))


def _choices(step: Step, guess: float | None) -> str:
    buttons = "".join(
        f'<button data-pick="{name_of(step)} {place}" dir="auto" '
        f'aria-pressed="{str(place == guess).lower()}">{prose.inline(choice)}</button>'
        for place, choice in enumerate(step.choices, 1)
    )
    return buttons and f"<fieldset><legend>Your prediction</legend>{buttons}</fieldset>"


def _problem(typed: str) -> str:
    try:
        NUMBER.parse(typed or "0")
    except InputError as error:
        return f"{NUMBER.label} {error}."
    return ""


def _verdict(step: Step, guess: float | None) -> str:
    if step.answer is None:
        return ""
    opening = ""
    if guess is not None:
        said = f"You predicted “{prose.inline(step.worded(guess))}”. In fact:"
        opening = "As you predicted:" if step.is_right(guess) else said
    return f"<p>{opening} <b><bdi>{prose.inline(step.solution)}</bdi>.</b></p>"


def _handout(chosen: Lesson) -> str:
    """The whole lesson, for printing."""
    asked, explained = "", ""
    for number, step in enumerate(chosen.steps, 1):
        title = f'<h3 dir="auto">{number}. {prose.inline(step.title)}</h3>'
        blanks = " ".join(f"☐ {prose.inline(choice)}\u2003" for choice in step.choices)
        blanks = blanks or "…………………" * (step.answer is not None)
        lab = f"<b>Lab:</b> {escape(step.link)} {prose.inline(step.look_at)}"
        question = f"{prose.paragraphs(step.question)}<p>{blanks}</p><p>{lab}</p>"
        asked += f"<section>{title}{question}</section>"
        answer = _verdict(step, None) + prose.paragraphs(step.explanation)
        explained += f"<section>{title}{answer}</section>"
    heading = f'<h2 dir="auto">{prose.inline(chosen.title)}</h2>'
    return f'{heading}{asked}<div class="explanations"><h2>Explanations</h2>{explained}</div>'


def _summary(predictions: Predictions) -> None:
    table, student = predictions.summary(), predictions.typed.get("student", "")
    rows = "".join(
        f"<li><b>{number} · <bdi>{prose.inline(title)}</bdi></b>: {escape(result)}."
        + (f" You said <bdi>{prose.inline(said)}</bdi>." if said else "")
        + (f" The answer: <bdi>{prose.inline(answer)}</bdi>." if result == "wrong" else "")
        + "</li>"
        for number, title, said, answer, result in table.itertuples(index=False)
    )
    score = f"{(table['Result'] == 'right').sum()} of {len(table)} predictions were right"
    heading = _heading("Summary", predictions.lesson, score)
    board("question", Markup("question", "", f"{heading}<ul>{rows}</ul>"))
    boxes("student", {"student": Text("Your name, for handing in", student)}, predictions.note)
    with st.container(horizontal=True):
        signed = table.assign(Student=student, Lesson=predictions.lesson.title)
        layout.download_csv("Download your predictions", "predictions.csv", lambda: signed)
        st.button("Erase them", on_click=predictions.forget)
    st.caption("They are kept in this browser only. On a shared computer, erase them when done.")


def _other_lessons() -> None:
    def open_file(name: str, content: bytes) -> None:
        try:
            SETTINGS.update(lesson=files.pack(files.read(content)))
        except InputError as error:
            raise InputError(f"“{name}” was refused. {error}") from None

    with st.expander("Open a lesson's file, or write your own"):
        upload_button("lesson", "A lesson's file", open_file, types=["toml"], megabytes=1)
        navigation.link("lesson-editor", "Write a lesson")
    for reason in library.in_folder()[1]:
        notice(reason)
