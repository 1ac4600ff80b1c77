"""Long jobs that a visitor can stop, and results handed from the main panel to the one below."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from core.limits import InputError
from ui import jobs
from ui.jobs import Item, Progress
from ui.kit import panels

SLOT = "selection"  # one job at a time: changing the view stops the last one
_STOPPED = "stopped-job"
_BUTTON = "study-button"  # the same for both labels, so that it keeps the focus


def follow_study(
    work: Callable[..., Iterable[Item]],
    *args: Any,
    key: str,
    count: Callable[[list[Item]], int],
    total: int,
    caption: str,
) -> Progress[Item]:
    """Follow a long job under a line that counts its samples, with a button that stops it.

    What had arrived by then stays, as if the job were done.
    """
    state = st.session_state
    if _STOPPED in state and state[_STOPPED].key != key:
        del state[_STOPPED]
    progress: Progress[Item] = state.get(_STOPPED) or jobs.follow(
        SLOT, work, *args, key=key, long=True, wait=0.05
    )

    def stop() -> None:
        jobs.cancel(SLOT)
        state[_STOPPED] = Progress(key, progress.items, done=True)

    so_far = f"{count(progress.items):,} of {total:,} samples"
    with st.container(horizontal=True, vertical_alignment="center", key="study-status"):
        if _STOPPED in state:
            st.text(f"Cancelled at {so_far}. {caption}", width="stretch")
            st.button("Run again", key=_BUTTON, on_click=state.pop, args=(_STOPPED, None))
        elif progress.done:
            st.text(f"{total:,} samples. {caption}", width="stretch")
        else:
            doing = progress.status(f"Fitting: {so_far}")
            st.text(f"{doing} Leaving this view discards the study.", width="stretch")
            st.button("Cancel", key=_BUTTON, on_click=stop)
    return progress


def offer(take_away: Callable[[], None] | None, complete: bool = True) -> None:
    """Give the panel below its content. It is redrawn when a setting or `complete` changes."""
    if st.session_state.get("offered-complete", complete) != complete:
        panels.touch()
    st.session_state["offered"], st.session_state["offered-complete"] = take_away, complete


@contextmanager
def offering() -> Iterator[None]:
    """If the block refuses its settings, drop the job and the results of the earlier ones."""
    try:
        yield
    except InputError:
        jobs.cancel(SLOT)
        offer(None)
        raise


def show_offered() -> None:
    with st.container():  # so that what follows keeps its place, and its folds stay open
        if take_away := st.session_state.get("offered"):
            take_away()
