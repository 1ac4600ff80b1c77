"""The diagrams' hover text."""

from ui.kit.widget import mount


def hover_text() -> None:
    """Show the `data-tip` of whatever is under the pointer."""
    mount("backprop-tips", "page", {})
