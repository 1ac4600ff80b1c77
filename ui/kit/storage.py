"""What a visitor's browser keeps for them through a reload. The server sees it only in passing."""

import json
from dataclasses import dataclass
from typing import Any

from ui.kit.session import session
from ui.kit.widget import Event, mount


@dataclass
class _Copy:
    text: str | None = None  # until the browser has sent it
    is_unsaved: bool = False


class _Copies(dict[str, _Copy]):
    """By key."""


def connect(key: str) -> None:
    """Draw the unseen widget that fetches and saves what is under `key`."""
    copy = _copy(key)

    def on_event(event: Event) -> None:
        if not copy.is_unsaved or event["text"] == copy.text:
            copy.text, copy.is_unsaved = str(event["text"]), False

    props = {"key": f"neurarium-{key}", "unsaved": copy.text if copy.is_unsaved else None}
    mount("storage", key, props | {"known": copy.text is not None}, on_event)


def read(key: str) -> dict[str, Any] | None:
    """None until the browser has answered."""
    text = _copy(key).text
    return None if text is None else dict(json.loads(text or "{}"))


def write(key: str, value: dict[str, Any]) -> None:
    copy = _copy(key)
    copy.text, copy.is_unsaved = json.dumps(value), True


def _copy(key: str) -> _Copy:
    return session().until_leaving(_Copies).setdefault(key, _Copy())
