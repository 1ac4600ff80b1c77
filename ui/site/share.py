"""The share button: the current link, for students or a projector, and its QR code."""

import re
from collections.abc import Mapping
from html import escape
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from ui.kit import address
from ui.kit.panels import notice
from ui.kit.settings import Settings

_SUBSCRIPTED_SYMBOL = re.compile(r" \w_\w$")  # such as σ_J, which a menu cannot typeset


@st.fragment
def button(settings: Settings | None) -> None:
    if not address.presenting() and st.button("Share", key="share", icon=":material/share:"):
        _dialog(settings)


@st.dialog("Share this view", width="medium")
def _dialog(settings: Settings | None) -> None:
    page = st.context.url or ""
    if urlsplit(page).hostname in ("localhost", "127.0.0.1", "::1"):
        notice(
            "This address works only on this computer. For a class, open the page at the "
            "server's address on the room's network (see docs/deployment.md).",
            "info",
        )
    if settings and settings.private:
        notice(f"This page shows {settings.private}, which the link cannot carry.")
    options, code = st.container(key="share-body").columns([3, 2])
    with options:
        query = address.page_query() | _view_query(settings.offered() if settings else {})
        query |= {name: text for name, text in address.view_query().items() if name == address.FROM}
        link = f"{page}?{urlencode(query, safe=',')}" if query else page
        st.code(link, language=None, wrap_lines=True)
        st.link_button("Open this link", link)
    with code:
        _qr_code(link)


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
