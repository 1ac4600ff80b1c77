"""In a lab reached from a lesson: what to look for, and the link back to the step."""

import streamlit as st

from ui.kit import address
from ui.site import navigation
from ui.site.lessons import LESSONS


def query(lesson: str, number: int) -> dict[str, str]:
    """The part of a lab's link that remembers the step."""
    return {address.FROM: f"{lesson}.{number}"}


def show(page: str) -> bool:
    """Say whether the link came from a step that leads to this page."""
    lesson, _, number = address.view_query().get(address.FROM, "").rpartition(".")
    steps = LESSONS[lesson].steps if lesson in LESSONS else ()
    step = {str(place): step for place, step in enumerate(steps, 1)}.get(number)
    if step is None or step.page != page:
        return False
    st.markdown(f"**Step {number}.** {step.look_at}", width="stretch")
    back = {"lesson": lesson, "step": number}
    navigation.link("lessons", f"Back to step {number}", back, "arrow_back")
    return True
