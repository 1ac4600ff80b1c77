"""Guided lessons: predict, look, then read why."""

import streamlit as st

from core.limits import Range
from ui.kit.fields import Choice, Number
from ui.kit.panels import main_panel
from ui.kit.settings import Settings
from ui.site import layout, navigation
from ui.site.lessons import LESSONS, way_back

settings = Settings(
    "lessons",
    lesson=Choice(
        "Lesson",
        "networks",
        {name: lesson.subject for name, lesson in LESSONS.items()},
        sets={name: {"step": 1} for name in LESSONS},
    ),
    step=Number("Step", 1, Range(1, min(len(each.steps) for each in LESSONS.values()), whole=True)),
)

layout.header("Lessons", "Make a prediction, check it in the lab, then read why.", settings)


def go_to(step: int) -> None:
    settings.update(step=step)


def onward(name: str, number: int) -> tuple[str, dict[str, object]]:
    """The label of the button that follows a step, and the settings that it changes."""
    if number < len(LESSONS[name].steps):
        return "Next", {"step": number + 1}
    names = list(LESSONS)
    following = names[(names.index(name) + 1) % len(names)]
    return f"Another lesson: {LESSONS[following].subject}", {"lesson": following}


@main_panel
def lesson() -> None:
    chosen, number = LESSONS[settings["lesson"]], settings["step"]
    step = chosen.steps[number - 1]
    contents, reading = layout.controls_and_picture(docked=False)
    with contents:
        settings.controls("lesson")
        with st.container(key="lesson-contents", gap=None):
            for index, other in enumerate(chosen.steps, 1):
                label = (
                    f"**{index} · {other.title}**" if other is step else f"{index} · {other.title}"
                )
                st.button(label, f"step-{index}", type="tertiary", on_click=go_to, args=(index,))
    with reading, st.container(key="lesson-step"):
        st.caption(f"Step {number} of {len(chosen.steps)} · {chosen.title}")
        st.header(step.title, anchor=False)
        st.markdown(step.question)
        key = f"{settings['lesson']}-{number}"
        guess = st.radio("Your prediction", step.guesses, None, key=key, persist_state="session")
        st.markdown(f"**In the lab:** {step.look_at}")
        query = {**step.query, **way_back.query(settings["lesson"], number)}
        navigation.link(step.page, "Check it in the lab", query)
        with st.expander("The explanation", key=f"explanation-{key}"):
            st.markdown(step.verdict(guess))
            st.markdown(step.explanation)
        with st.container(horizontal=True):
            st.button("Previous", disabled=number == 1, on_click=go_to, args=(number - 1,))
            label, changes = onward(settings["lesson"], number)
            st.button(label, "onward", type="primary", on_click=settings.update, kwargs=changes)


lesson()
