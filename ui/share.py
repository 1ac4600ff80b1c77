"""The share button: the current link, for students or a projector, and its QR code."""

from collections.abc import Mapping
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from ui import site


@st.fragment
def button(controls: Mapping[str, str]) -> None:
    """`controls` gives the label of each setting that a link may show or hide."""
    if site.presenting():
        return
    popover = st.popover("Share", icon=":material/share:", key="share", on_change="rerun")
    if not popover.open:
        return
    with popover:
        query = site.page_query()
        if st.toggle("Presentation mode", help="Large type; only the main controls and picture."):
            query["present"] = "1"
        if controls:
            chosen = st.multiselect(
                "Controls to show",
                controls,
                default=[name for name in site.chosen_controls() or () if name in controls],
                format_func=lambda name: controls[name],
                placeholder="All of them",
            )
            if chosen:
                query["controls"] = ",".join(chosen)
        address = st.context.url or ""
        link = f"{address}?{urlencode(query, safe=',')}" if query else address
        st.code(link, language=None, wrap_lines=True)
        _qr_code(link)
        st.link_button("Open this link", link)
        if urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1"):
            st.caption(
                "This address works only on this computer. For a class, serve the room's network "
                "(see docs/deployment.md) and open the page at that address."
            )


def _qr_code(link: str) -> None:
    try:
        code = segno.make(link, micro=False)
    except segno.DataOverflowError:
        st.caption("This link is too long for a QR code.")
    else:
        source = code.png_data_uri(scale=8)
        st.html(f'<img class="qr-code" alt="QR code of the link" src="{source}">')
