"""The page's address: its settings, and the parts that say how to show any page."""

import streamlit as st

from ui.kit.session import session

FROM = "from"  # the lesson and step that led here
_VIEW_PARAMETERS = ("present", "controls", FROM)


def read_view() -> None:
    session().view = {
        name: text for name, text in st.query_params.items() if name in _VIEW_PARAMETERS
    }


def presenting() -> bool:
    return view_query().get("present", "").lower() in ("1", "true")


def chosen_controls() -> list[str] | None:
    """The only controls to show, if the link names some."""
    names = view_query().get("controls")
    return None if names is None else [name for name in names.split(",") if name]


def offers(*names: str) -> bool:
    """Whether the link lets the visitor see any of these controls."""
    chosen = chosen_controls()
    return chosen is None or any(name in chosen for name in names)


def view_query() -> dict[str, str]:
    """The part of the link that says how to show the page."""
    return session().view


def mode_query() -> dict[str, str]:
    """The part of the link that follows a visitor from page to page."""
    return {"present": "1"} if presenting() else {}


def page_query() -> dict[str, str]:
    """The part of the link that holds the page's settings."""
    return {name: text for name, text in st.query_params.items() if name not in _VIEW_PARAMETERS}
