"""Controls for values that are not a page's settings, and so stay out of its link."""

from collections.abc import Callable, Mapping

from ui.kit.fields import Field
from ui.kit.widget import mount


def boxes(
    key: str,
    fields: Mapping[str, Field],
    on_edit: Callable[[dict[str, str]], None],
    error: str = "",
) -> None:
    """Each field shows its default, which is text. `on_edit` gets the new texts by name."""
    described = [
        kind.describe() | {"name": name, "text": kind.default, "error": error, "folded": False}
        for name, kind in fields.items()
    ]
    props = {"fields": described, "foldLabel": "", "columns": 1}
    mount("controls", key, props, lambda event: on_edit(event["edits"]))
