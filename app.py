"""Entry point: `streamlit run app.py`."""

import streamlit as st

from ui import assets, server, site


def main() -> None:
    site.prepare()
    sections = {
        section: [st.Page(page.script, title=page.title, url_path=page.path) for page in pages]
        for section, pages in site.SECTIONS.items()
    }
    st.navigation(sections, position="hidden" if site.presenting() else "top").run()


app = st.App(main, routes=assets.routes(), middleware=assets.middleware(), lifespan=server.lifespan)
