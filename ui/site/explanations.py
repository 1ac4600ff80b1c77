"""The "Explain" dialog: a lab's introduction, a page's equations, and the glossary."""

import tomllib
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

from core.plots.views import Markup
from ui.kit.board import board

_HERE = Path(__file__).parent


@cache
def terms() -> list[dict[str, Any]]:
    entries = tomllib.loads((_HERE / "glossary.toml").read_text(encoding="utf-8"))
    return [{"term": term, "also": []} | entries[term] for term in sorted(entries, key=str.lower)]


@st.fragment
def button(lab: str, page: str) -> None:
    if st.button("Explain", key="explain", icon=":material/school:"):
        st.dialog(lab, width="large")(_explain)(lab, page)


def _explain(lab: str, page: str) -> None:
    introduction, equations, glossary = st.tabs(["Introduction", "Equations", "Glossary"])
    with introduction:
        file = _HERE / "introductions" / f"{lab.lower().replace(' ', '_')}.html"
        board("introduction", Markup("introduction", "", file.read_text(encoding="utf-8")))
    file = _HERE.parent / "labs" / page.replace("-", "_") / "equations.md"
    equations.markdown(file.read_text(encoding="utf-8") if file.exists() else "")
    definitions = "".join(
        f'<dt>{escape(entry["term"])} <i lang="fr">{escape(entry["french"])}</i></dt>'
        f"<dd>{escape(entry['means'])}</dd>"
        for entry in terms()
    )
    glossary.html(f'<dl class="definitions">{definitions}</dl>')
