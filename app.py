"""Entry point: `streamlit run app.py`."""

import streamlit as st

from ui.host import server
from ui.kit import address
from ui.site import navigation
from ui.site.pages import SECTIONS


def main() -> None:
    navigation.prepare()
    sections = {
        section: [st.Page(page.script, title=page.title, url_path=page.path) for page in pages]
        for section, pages in SECTIONS.items()
    }
    st.navigation(sections, position="hidden" if address.presenting() else "top").run()


app = st.App(main, **server.options())
