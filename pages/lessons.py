"""Guided lessons: predict, look, then read why."""

import streamlit as st

from core.limits import Range
from ui import layout, site
from ui.fields import Choice, Number
from ui.lessons import LESSONS
from ui.panels import main_panel
from ui.settings import Settings

settings = Settings(
    "lessons",
    lesson=Choice(
        "Lesson",
        "networks",
        {name: lesson.title.partition(":")[0] for name, lesson in LESSONS.items()},
        sets={name: {"step": 1} for name in LESSONS},
    ),
    step=Number("Step", 1, Range(1, min(len(each.steps) for each in LESSONS.values()), whole=True)),
)

layout.header("Lessons", "Make a prediction, check it in the lab, then read why.", settings)


def go_to(step: int) -> None:
    settings.update(step=step)


@main_panel
def lesson() -> None:
    chosen, number = LESSONS[settings["lesson"]], settings["step"]
    step = chosen.steps[number - 1]
    site.offer_way_back("lessons", f"Back to step {number}", settings.as_query(settings.values))
    contents, reading = layout.controls_and_picture()
    with contents:
        settings.controls("lesson")
        with st.container(key="lesson-contents", gap=None):
            for index, other in enumerate(chosen.steps, 1):
                label = (
                    f"**{index} · {other.title}**" if other is step else f"{index} · {other.title}"
                )
                st.button(label, f"step-{index}", type="tertiary", on_click=go_to, args=(index,))
    with reading, st.container(key="lesson-step"):
        st.caption(f"{chosen.title} · step {number} of {len(chosen.steps)}")
        st.header(step.title, anchor=False)
        st.markdown(step.question)
        key = f"{settings['lesson']}-{number}"
        guess = st.radio("Your prediction", step.guesses, None, key=key, persist_state="session")
        with st.container(horizontal=True, vertical_alignment="center"):
            site.link(step.page, "Check it in the lab", step.query)
            st.markdown(step.look_at, width="stretch")
        with st.expander("The explanation", key=f"explanation-{key}"):
            answer = step.guesses[step.answer]
            st.markdown(f"{'As you predicted: ' if guess == answer else ''}**{answer}.**")
            st.markdown(step.explanation)
        with st.container(horizontal=True):
            st.button("Previous", disabled=number == 1, on_click=go_to, args=(number - 1,))
            is_last = number == len(chosen.steps)
            st.button("Next", type="primary", disabled=is_last, on_click=go_to, args=(number + 1,))


lesson()
