"""Frames are fetched once, without a rerun, and played in the browser."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core.plots.views import Patch, View
from ui.kit import drag
from ui.kit.session import session
from ui.kit.widget import Event, mount, to_json

_SECONDS_PER_BATCH = 0.03
_BYTES_PER_BATCH = 1_000_000


@dataclass(frozen=True)
class Frame:
    """What to show at one position: by key, a view to replace one on a board, or a chart's patch.

    A frame does not build on earlier ones.
    """

    label: str
    views: Mapping[str, View | Patch]


def player(
    key: str,
    label: str,
    frame: Callable[[int], Frame | None],
    *,
    ready: int,
    total: int | None = None,
    run: str,
    look: str = "",
    position: int,
    on_stop: Callable[[int], None],
    fps: float = 20,
    autoplay: bool = False,
    strides: Sequence[str] = ("frame",),
    levels: Sequence[int] = (0,),
    lead: int | None = None,
) -> None:
    """Draw a slider with play and step buttons. The page keeps `position`, in its link.

    `frame(i)` is called for i below `ready`, outside the rerun, so it cannot use Streamlit. If it
    gives None, it is asked again after the next rerun. `total` counts the frames still to come as
    well. A new `run` has other frames, and with `autoplay` it plays from `position`. A new `look`
    has other frames too, but playing goes on as it was.
    `strides` names the steps that the buttons and arrow keys take, shortest first, and `levels`,
    which repeats, gives the longest stride that stops at each frame. With a `lead`, only so many
    frames around the visitor are fetched.
    """
    if drag.current():
        return
    total = max(total or 0, ready)
    position = min(max(position, 0), max(total - 1, 0))

    def frames(indexes: Sequence[int]) -> list[tuple[int, str, str]]:
        batch, size, deadline = [], 0, time.perf_counter() + _SECONDS_PER_BATCH
        for index in (index for index in indexes if 0 <= index < ready):
            if (shown := frame(index)) is None:
                continue
            views = to_json({name: view.describe() for name, view in shown.views.items()})
            batch.append((index, shown.label, views))
            size += len(views)
            if size > _BYTES_PER_BATCH or time.perf_counter() > deadline:
                break
        return batch

    def fetch(query: dict[str, Any]) -> object:
        if (query.get("run"), query.get("look")) != (run, look):
            return None
        return frames(query["frames"])

    def on_event(event: Event) -> None:
        on_stop(min(max(int(event["position"]), 0), max(total - 1, 0)))

    session().services[f"frames-{key}"] = fetch
    props: dict[str, object] = {"label": label, "strides": strides, "levels": list(levels)}
    props |= {"service": f"frames-{key}"}
    props |= {"fps": fps, "autoplay": autoplay, "lead": lead, "run": run, "look": look}
    props |= {"position": position, "frames": frames([position]), "ready": ready, "total": total}
    mount("player", key, props, on_event)
