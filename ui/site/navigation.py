"""What every page starts with, and links between pages."""

from collections.abc import Mapping
from pathlib import Path

import streamlit as st

from ui.kit.address import chosen_controls, mode_query, presenting, read_view
from ui.kit.widget import mount
from ui.site import explanations
from ui.site.pages import SECTIONS, script_of


def prepare() -> None:
    """Apply the look that every page shares."""
    st.set_page_config(layout="wide", page_icon=Path(__file__).with_name("icon.svg"))
    read_view()
    with st.container(key="unseen-widgets"):
        mount("connection", "site", {})
        look = {"presenting": presenting(), "choosing": chosen_controls() is not None}
        mount("theme", "site", look)
        paths = ["", *(page.path for pages in SECTIONS.values() for page in pages)]
        mount("surroundings", "site", {"paths": paths})
        mount("glossary", "site", {"terms": explanations.terms()})


def link(
    path: str, label: str, query: Mapping[str, object] | None = None, icon: str = "arrow_forward"
) -> None:
    """A link to a page that keeps the visitor's session. `label` is Markdown."""
    st.page_link(
        script_of(path),
        label=label,
        icon=f":material/{icon}:",
        query_params={name: str(value) for name, value in (query or {}).items()} | mode_query(),
    )
