"""The share button: the current link, for students or a projector, and its QR code."""

import re
from collections.abc import Mapping
from html import escape
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from ui.kit import address, storage
from ui.kit.panels import notice
from ui.kit.settings import Settings
from ui.site import navigation
from ui.site.lessons.draft import KEY, Draft
from ui.site.pages import lab_of

_SUBSCRIPTED_SYMBOL = re.compile(r" \w_\w$")  # such as σ_J, which a menu cannot typeset


@st.fragment
def button(settings: Settings | None) -> None:
    if not address.presenting() and st.button("Share", key="share", icon=":material/share:"):
        _dialog(settings)


@st.dialog("Share this view", width="medium")
def _dialog(settings: Settings | None) -> None:
    page = st.context.url or ""
    warn_if_local()
    if settings and settings.private:
        notice(f"This page shows {settings.private}, which the link cannot carry.")
    options, code = st.container(key="share-body").columns([3, 2])
    with options:
        query = address.page_query() | _view_query(settings.offered() if settings else {})
        view = {name: text for name, text in address.view_query().items() if name == address.FROM}
        link = f"{page}?{urlencode(query | view, safe=',')}".rstrip("?")
        st.code(link, language=None, wrap_lines=len(link) < 300)
        st.link_button("Open this link", link)
    with code:
        _qr_code(link)
    if settings and lab_of(settings.page):
        _add_as_step(settings.page, query)


def warn_if_local() -> None:
    if urlsplit(st.context.url or "").hostname in ("localhost", "127.0.0.1", "::1"):
        notice(
            "This address works only on this computer. For a class, open the page at the "
            "server's address on the room's network (see docs/deployment.md).",
            "info",
        )


def _add_as_step(page: str, query: Mapping[str, str]) -> None:
    link = f"/{page}?{urlencode(query, safe=',')}".rstrip("?")

    def add() -> None:
        if draft := Draft.load():
            draft.add(title=f"Step {len(draft.steps) + 1}", link=link)
            draft.save()

    storage.connect(KEY)  # first, so that a step is saved before it is counted on screen
    draft = Draft.load()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Add this view as a step", icon=":material/add:", disabled=not draft, on_click=add
        )
        if draft and draft.steps:
            count = f"{len(draft.steps)} step{'s' * (len(draft.steps) > 1)}"
            navigation.link("lesson-editor", f"Edit your lesson ({count})")


def _view_query(controls: Mapping[str, str]) -> dict[str, str]:
    """Ask how the link should show the page. The answers outlast the dialog, but not the page."""
    query = {}
    hint = "Large type; only the main controls and picture."
    if st.toggle("Presentation mode", key="share-present", help=hint, persist_state="page"):
        query["present"] = "1"
    if controls:
        chosen = st.multiselect(
            "Controls to show",
            controls,
            default=[name for name in controls if name in (address.chosen_controls() or ())],
            format_func=lambda name: _SUBSCRIPTED_SYMBOL.sub("", controls[name]),
            key="share-controls",
            placeholder="All of them",
            persist_state="page",
        )
        if chosen:
            query["controls"] = ",".join(chosen)
    return query


def _qr_code(link: str) -> None:
    try:
        source = segno.make(link, micro=False).png_data_uri(scale=8)
    except segno.DataOverflowError:
        st.caption("This link is too long for a QR code.")
        return
    st.html(
        f'<button class="qr-small" popovertarget="qr-large"><img class="qr-code" src="{source}" '
        'alt="QR code of the link">Enlarge for the room</button>'
        '<div id="qr-large" popover><button popovertarget="qr-large" autofocus>'
        f'<img src="{source}" alt="Close the large code"></button><p>{escape(link)}</p></div>'
    )
