"""The list of pages, and links between them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from ui.kit.address import chosen_controls, mode_query, presenting, read_view
from ui.kit.widget import mount
from ui.site import explanations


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
    with st.container(key="unseen-widgets"):
        mount("connection", "site", {})
        look = {"presenting": presenting(), "choosing": chosen_controls() is not None}
        mount("theme", "site", look)
        paths = ["", *(page.path for pages in SECTIONS.values() for page in pages)]
        mount("surroundings", "site", {"paths": paths})
        mount("glossary", "site", {"terms": explanations.terms()})


def lab_of(path: str) -> str:
    """The name of the section that has this page, or "" if it is in none."""
    return next((lab for lab, pages in SECTIONS.items() if path in [p.path for p in pages]), "")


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
