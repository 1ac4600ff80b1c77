"""What an exported figure or table says of where it came from, and the name of its file."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import babel
import streamlit as st

from core.plots import exports
from core.plots.latex import to_latex
from ui.kit.session import session


@dataclass
class Origin:
    """The page's settings: as a sentence, and the few that name a file."""

    words: Callable[[], str] = str
    naming: Callable[[], dict[str, str]] = dict


def file_name(name: str) -> str:
    """`name`, with the settings before its extension."""
    stem, _, extension = name.rpartition(".")
    settings = session().until_leaving(Origin).naming()
    words = [f"{key}={text}" for key, text in settings.items() if len(text) < 20]
    return re.sub(r"[^\w=,.+-]", "-", "_".join([stem, *words[:8]])[:160]) + f".{extension}"


def decimal_mark() -> str:
    """That of the browser's locale, which is likely to be the spreadsheet's too."""
    try:
        locale = babel.Locale.parse(st.context.locale or "en", sep="-")
    except (ValueError, babel.UnknownLocaleError):
        return "."
    return "," if locale.number_symbols["latn"]["decimal"] == "," else "."


def offer_exports() -> None:
    """Answer a board's download buttons. It sends the view as it is on screen."""
    decimal = decimal_mark()

    def export(view: dict[str, Any]) -> dict[str, str]:
        origin = " ".join(filter(None, [session().until_leaving(Origin).words(), view["moment"]]))
        answer = {"name": file_name(view["name"]), "origin": origin}
        if view["name"].endswith(".tex"):
            notes = view["note"], origin
            answer["text"] = to_latex(view["columns"], view["rows"], view["title"], notes)
        elif view["name"].endswith(".csv"):
            about = {"Table": view["title"], "Note": view["note"], "Settings": origin}
            answer["text"] = exports.to_csv(view["columns"], view["values"], about, decimal)
        return answer

    session().services["export"] = export
