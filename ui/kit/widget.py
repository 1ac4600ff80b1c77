"""The bridge to the browser: every live widget is a JavaScript module, mounted through here."""

import base64
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from ui.host import assets
from ui.kit import drag
from ui.kit.session import session

Event = dict[str, Any]


class _Handled(dict[str, object]):
    """The id of each widget's last event."""


@st.cache_resource(show_spinner=False)
def _component() -> ComponentRenderer:
    # Streamlit resends a component's script at every rerun, so this one only loads the real ones.
    loader = Path(__file__).with_name("loader.js").read_text(encoding="utf-8")
    return st.components.v2.component(
        "neurarium", js=loader.replace("ASSETS", assets.folder()), isolate_styles=False
    )


def mount(
    module: str, key: str, props: dict[str, Any], on_event: Callable[[Event], None] | None = None
) -> None:
    """Draw the widget of `<module>.js`. `on_event` runs before the rerun an event causes."""
    key = f"{module}-{key}"
    if dragged := drag.current():
        dragged.drawn[key] = props
        return
    visitor = session()
    handled = visitor.lasting(_Handled)

    def handle() -> None:
        event = st.session_state.get(key, {}).get("event")
        if isinstance(event, dict) and event.get("id") != handled.get(key):
            handled[key] = event.get("id")
            if on_event:
                on_event(event)

    data: dict[str, Any] = {"module": module, "name": key, "props": props}
    data |= {"handled": handled.get(key), "token": visitor.token}
    _component()(key=key, data=data, on_event_change=handle)


def to_json(value: object) -> str:
    """JSON in which arrays travel as bytes. `json.js` reads it."""
    return orjson.dumps(value, _encode, orjson.OPT_NON_STR_KEYS).decode()


def _encode(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, np.ndarray):
        raise TypeError(f"Cannot send a {type(value).__name__} to the browser.")
    if value.dtype.kind not in "biuf":
        return value.tolist()
    array = value if value.dtype in (np.uint8, np.float32) else value.astype(np.float64)
    encoded = base64.b64encode(array.tobytes()).decode()
    return {"dtype": array.dtype.type.__name__, "shape": array.shape, "bytes": encoded}
