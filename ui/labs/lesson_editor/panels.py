"""The editor of a teacher's draft."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from urllib.parse import urljoin

import streamlit as st

from core.limits import InputError
from core.plots.views import Markup
from ui.host.uploads import upload_button
from ui.kit import storage
from ui.kit.board import board
from ui.kit.boxes import boxes
from ui.kit.fields import Choice, Text
from ui.kit.panels import main_panel, notice, refusals
from ui.kit.session import session
from ui.site import navigation, share
from ui.site.lessons import files, library, prose
from ui.site.lessons.draft import KEY, Draft
from ui.site.lessons.lesson import Lesson

_BOXES = {
    "title": Text("Title", ""),
    "question": Text("Question", "", lines=3),
    "choices": Text("Choices, one on each line; none for a numeric answer", "", lines=3),
    "answer": Text("Answer: the right choice's number, or the value", ""),
    "tolerance": Text("Tolerance of a numeric answer", ""),
    "link": Text("Link to the view", ""),
    "look_at": Text("What to look at in the lab", "", lines=2),
    "explanation": Text("Explanation; formulas go between dollar signs, as in $x^2$", "", lines=4),
}


@dataclass
class _Editing:
    step: str = ""  # the id of the one on show
    before: Draft | None = None  # what Undo brings back


@main_panel
def editor() -> None:
    with st.container():
        if draft := Draft.load():
            _draw(draft, session().until_leaving(_Editing))
    storage.connect(KEY)


def _draw(draft: Draft, editing: _Editing) -> None:
    outline, wording = st.container(key="editor").columns([1, 1.8], gap="large")
    ids = [step["id"] for step in draft.steps]
    place = ids.index(editing.step) if editing.step in ids else len(ids) - 1
    with outline:
        boxes("lesson-title", {"lesson": Text("Title of the lesson", draft.title)}, _edit)
        _outline(draft, place, editing)
        _other_starts()
    with wording:
        if not draft.steps:
            notice("There is no step yet. Add one from a lab, or start from a copy.", "info")
            return
        step = draft.steps[place]
        # Named after their step, so that a late edit cannot land in another.
        named = {
            f"{step['id']} {k}": replace(b, default=step.get(k, "")) for k, b in _BOXES.items()
        }
        boxes("step", named, _edit)
    with refusals():
        lesson = draft.lesson()
        with wording:
            shown = lesson.steps[place]
            words = prose.paragraphs(f"{shown.question}\n\n{shown.explanation}")
            board("preview", Markup("preview", "As students will read it" * bool(words), words))
        _hand_out(lesson)


def _change(change: Callable[[Draft], object]) -> None:
    """`change` alters the draft, or returns another."""
    editing = session().until_leaving(_Editing)
    if draft := Draft.load():
        editing.before = Draft.load()
        other = change(draft)
        (other if isinstance(other, Draft) else draft).save()


def _edit(texts: dict[str, str]) -> None:
    def change(draft: Draft) -> None:
        draft.title = texts.get("lesson", draft.title)
        for step in draft.steps:
            step |= {key: texts[name] for key in _BOXES if (name := f"{step['id']} {key}") in texts}

    _change(change)


def _outline(draft: Draft, place: int, editing: _Editing) -> None:
    def move(by: int, draft: Draft) -> None:
        step = draft.steps.pop(place)
        draft.steps.insert(place + by, step)
        editing.step = step["id"]

    buttons = "".join(
        f'<button data-pick="{escape(step["id"])}" aria-current="{str(index == place).lower()}">'
        f"{index + 1} · <bdi>{escape(step.get('title', '')[:80])}</bdi></button>"
        for index, step in enumerate(draft.steps)
    )
    view = Markup("contents", "", buttons)
    board("contents", view, on_pick=lambda event: setattr(editing, "step", event["pick"]))
    before = editing.before
    actions: dict[str, tuple[bool, Callable[[Draft], object]]] = {
        "Move up": (place > 0, partial(move, -1)),
        "Move down": (place < len(draft.steps) - 1, partial(move, 1)),
        "Delete": (place >= 0, lambda draft: draft.steps.pop(place)),
        "Undo": (before is not None, lambda _: before),
    }
    with st.container(horizontal=True, gap="xsmall"):
        for label, (possible, change) in actions.items():
            st.button(label, disabled=not possible, on_click=_change, args=(change,))


def _other_starts() -> None:
    lessons = library.on_server()

    def start_from(texts: dict[str, str]) -> None:
        chosen = lessons.get(texts["start"].removeprefix("copy "))
        if texts["start"]:
            _change(lambda _: Draft.copy_of(chosen) if chosen else Draft())

    def open_file(name: str, content: bytes) -> None:
        try:
            lesson = files.read(content)
            _change(lambda _: Draft.copy_of(lesson))
        except InputError as error:
            raise InputError(f"“{name}” was refused. {error}") from None

    options = {"": "Choose…", "(empty)": "An empty lesson"}
    options |= {f"copy {name}": f"A copy of {each.subject[:50]}" for name, each in lessons.items()}
    boxes("start", {"start": Choice("Replace the draft by", "", options)}, start_from)
    upload_button("draft", "Or by a lesson's file", open_file, types=["toml"], megabytes=1)
    st.caption("The draft is kept in this browser. Undo takes back the last change.")


def _hand_out(lesson: Lesson) -> None:
    st.header("Hand it out", anchor=False)
    name = "-".join(re.findall(r"\w+", lesson.subject.lower()))[:40] or "lesson"
    st.download_button(
        "Download the lesson's file", files.write(lesson), f"{name}.toml", on_click="ignore"
    )
    packed = files.pack(lesson)
    navigation.link("lessons", "Try it as a student", {"lesson": packed})
    st.caption(
        "This link holds the whole lesson, and the server stores nothing. For a short link and a "
        "small QR code, put the file in the server's folder of lessons (see docs/lessons.md)."
    )
    share.warn_if_local()
    st.code(f"{urljoin(st.context.url or '', 'lessons')}?lesson={packed}", language=None)
