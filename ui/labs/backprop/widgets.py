"""Buttons that know which frame is on screen, and the diagrams' hover text."""

from collections.abc import Callable, Mapping

from ui.kit.widget import Event, mount


def actions(
    key: str, buttons: Mapping[str, tuple[str, str]], on_click: Callable[[str, int], None]
) -> None:
    """`buttons` gives each action's label and help. `on_click` gets it and the player's position.

    A Streamlit button would not do: the server is not told the position while frames are playing.
    """

    def on_event(event: Event) -> None:
        if event.get("action") in buttons:
            on_click(event["action"], max(int(event["position"]), 0))

    described = [(action, *texts) for action, texts in buttons.items()]
    mount("backprop-actions", key, {"buttons": described}, on_event)


def hover_text() -> None:
    """Show the `data-tip` of whatever is under the pointer."""
    mount("backprop-tips", "page", {})
