"""In a lab reached from a lesson: what to look for, and the link back to the step."""

import streamlit as st

from core.limits import InputError
from core.plots.views import Markup
from ui.kit import address
from ui.kit.board import board
from ui.site import navigation
from ui.site.lessons import library, prose


def query(lesson: str, number: int) -> dict[str, str]:
    """The part of a lab's link that remembers the step."""
    return {address.FROM: f"{lesson}.{number}"}


def show(page: str) -> bool:
    """Say whether the link came from a step that leads to this page."""
    name, _, number = address.view_query().get(address.FROM, "").rpartition(".")
    try:
        steps = library.find(name).steps if name else ()
    except InputError:
        return False
    step = {str(place): step for place, step in enumerate(steps, 1)}.get(number)
    if step is None or step.page != page:
        return False
    origin = "" if name in library.built_in() else " of a lesson that is not built in"
    task = f"<b>Step {number}{origin}.</b> <bdi>{prose.inline(step.look_at or step.title)}</bdi>"
    with st.container(key="lesson-task"):
        board("lesson-task", Markup("lesson-task", "", task))
    back = {"lesson": name, "step": number}
    navigation.link("lessons", f"Back to step {number}", back, "arrow_back")
    return True
