"""Frames are sent once and played in the browser, so watching costs the server nothing."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import streamlit as st

from core.plots.views import Patch, View
from ui.kit import panels
from ui.kit.widget import Event, mount, to_json

_SECONDS_PER_BATCH = 0.03
_BYTES_PER_BATCH = 1_000_000


@dataclass(frozen=True)
class Frame:
    """What to show at one position: by key, a view to replace one on a board, or a chart's patch.

    A frame does not build on earlier ones. `level` is the longest stride that stops at it.
    """

    label: str
    views: Mapping[str, View | Patch]
    level: int = 0


@dataclass
class _State:
    run: str
    look: str
    position: int
    sent: int = 0
    wanted: int = 0  # the frame that the browser last asked for


def position_of(key: str) -> int:
    """The frame at which the visitor last stopped, for use in other panels."""
    state = st.session_state.get(f"playing-{key}")
    return int(state.position) if state else 0


def player(
    key: str,
    label: str,
    frame: Callable[[int], Frame],
    *,
    ready: int,
    total: int | None = None,
    run: str,
    look: str = "",
    fps: float = 20,
    autoplay: bool = False,
    start: int = 0,
    strides: Sequence[str] = ("frame",),
    lead: int | None = None,
    on_stop: Callable[[int], None] | None = None,
) -> int:
    """Draw a slider with play and step buttons, and return the frame at which it last stopped.

    `frame(i)` is called once for each i below `ready`; `total` counts those still to come as well.
    A new `run` begins at `start`. A new `look` redraws the frames and keeps the position.
    `strides` names the steps that the buttons and arrow keys take, shortest first.
    With a `lead`, frames are sent only about so many ahead of the visitor, and not all at once.
    """
    total = max(total or 0, ready)
    state = st.session_state.get(f"playing-{key}")
    if state is None or state.run != run:
        state = st.session_state[f"playing-{key}"] = _State(run, look, start)
    if state.look != look:
        state.look, state.sent, state.wanted = look, 0, 0

    def on_event(event: Event) -> None:
        if event.get("run") != state.run:
            return
        if "has" in event:
            state.sent, state.wanted = max(int(event["has"]), 0), int(event["wants"])
        if "position" in event:
            state.position = min(max(int(event["position"]), 0), max(total - 1, 0))
            panels.touch()
            if on_stop:
                on_stop(state.position)

    first, batch, size = min(state.sent, ready), list[tuple[str, int, str]](), 0
    deadline = time.perf_counter() + _SECONDS_PER_BATCH
    end = ready if lead is None else min(ready, max(state.position, state.wanted) + lead)
    for index in range(first, end):
        shown = frame(index)
        views = to_json({name: view.describe() for name, view in shown.views.items()})
        batch.append((shown.label, shown.level, views))
        size += len(views)
        if size > _BYTES_PER_BATCH or time.perf_counter() > deadline:
            break
    state.sent = max(state.sent, first + len(batch))

    props = {"label": label, "strides": strides, "fps": fps, "autoplay": autoplay, "lead": lead}
    props |= {"run": run, "look": look, "position": state.position}
    props |= {"first": first, "frames": batch, "ready": ready, "total": total}
    mount("player", key, props, on_event)
    return int(state.position)
