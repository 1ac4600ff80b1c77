"""A grid of views that updates in place, all in one message."""

from collections.abc import Callable
from dataclasses import dataclass

from core.plots.views import View
from ui.kit.session import session
from ui.kit.widget import Event, mount, to_json


@dataclass
class _Zoom:
    resets: int = 0


def board(
    key: str,
    *views: View,
    status: str = "",
    whole: str = "",
    on_pick: Callable[[Event], None] | None = None,
) -> None:
    """Show `views`. Given none, the last ones stay, dimmed, while `status` says what is awaited.

    `on_pick` receives the `view`'s key, with `x` and `y` for a chart or `pick` for markup.
    With a title in `whole`, the charts also download together, as one figure.
    """
    props = {"views": [[view.key, to_json(view.describe())] for view in views], "status": status}
    mount(
        "board",
        key,
        props | {"key": key, "whole": whole, "zoomResets": session().lasting(_Zoom).resets},
        on_pick,
    )


def reset_zoom() -> None:
    session().lasting(_Zoom).resets += 1
