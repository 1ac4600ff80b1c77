"""The list of pages, and links between them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from ui.kit.address import chosen_controls, mode_query, presenting, read_view
from ui.kit.widget import mount


@dataclass(frozen=True)
class Page:
    path: str
    title: str

    @property
    def script(self) -> str:
        return script_of(self.path)


def script_of(path: str) -> str:
    return f"pages/{path.replace('-', '_')}.py"


SECTIONS = {
    "": [Page("home", "Neurarium"), Page("lessons", "Lessons")],
    "Random networks": [
        Page("ensemble", "Ensemble"),
        Page("published", "Published results"),
        Page("dynamics", "Dynamics"),
    ],
    "Backpropagation": [Page("backprop", "One step"), Page("training", "Training")],
    "Model selection": [
        Page("bic", "BIC"),
        Page("identifiability", "Identifiability"),
        Page("your-data", "Your data"),
    ],
}


def prepare() -> None:
    """Apply the look that every page shares."""
    st.set_page_config(layout="wide", page_icon=Path(__file__).with_name("icon.svg"))
    read_view()
    mount("connection", "site", {})
    mount("theme", "site", {"presenting": presenting(), "choosing": chosen_controls() is not None})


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


def offer_way_back(path: str, label: str, query: Mapping[str, str]) -> None:
    """Have the other pages show a link back to this place."""
    st.session_state["way-back"] = (path, label, query)


def way_back(current_path: str | None) -> None:
    offered = st.session_state.get("way-back")
    if offered and current_path not in (None, offered[0]):
        path, label, query = offered
        link(path, label, query, "arrow_back")
