"""The parts that every page has: its header, and what a visitor can take away."""

from collections.abc import Callable, Mapping

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.plots import exports
from ui.kit import address, captions
from ui.kit.panels import notice
from ui.kit.session import session
from ui.kit.settings import Settings
from ui.site import explanations, navigation, share
from ui.site.lessons import way_back
from ui.site.pages import lab_of


def header(title: str, lead: str, settings: Settings | None = None) -> None:
    """Open a page: its title, one sentence on what to look for, and its settings."""
    arriving, session().page = session().page != title, title
    if arriving:
        session().leave_page()
    captions.offer_exports()
    notices = settings.open(arriving=arriving) if settings else []
    fields = settings.fields if settings else {}
    notices += [
        f"The link asks for a control “{name[:40]}”, which this page does not have."
        for name in address.chosen_controls() or ()
        if name not in fields
    ]
    with st.container(horizontal=True, vertical_alignment="center", key="page-header"):
        st.title(title, anchor=False, width="content")
        if not way_back.show(settings.page if settings else ""):
            st.markdown(lead, width="stretch")
        if settings and (lab := lab_of(settings.page)):
            with st.container(width="content"):
                explanations.button(lab, settings.page)
        with st.container(width="content"):
            share.button(settings)
    if settings:
        with st.container(key="link-keeper"):
            st.fragment(settings.keep_link)()
    with st.container(key="link-notices"):
        for text in notices[:10]:
            notice(text)


def controls_and_picture(*, docked: bool = True) -> tuple[DeltaGenerator, DeltaGenerator]:
    """The two columns of a main panel.

    On a phone, `docked` controls stay at the foot of the screen. Others come above the picture.
    """
    key = "lab" if docked else "lab-undocked"
    left, right = st.container(key=key).columns([1, 3.6], gap="medium")
    return left, right


def try_these(path: str, links: Mapping[str, Mapping[str, object]]) -> None:
    """A row of links, by label, to settings of the page at `path`."""
    with st.container(horizontal=True):
        for label, query in links.items():
            navigation.link(path, label, {**query, **address.view_query()})


def reproduce(code: str) -> None:
    """Show the lines of Python, using `core`, that give the numbers on screen."""
    fold = st.expander("Reproduce in Python", key="reproduce", on_change="rerun")
    if fold.open:  # filled while closed, it would cost 1.8 MB of scripts at first load
        fold.code(f"from neurarium import core  # in a checkout: import core\n{code}".rstrip())


def download_csv(label: str, file_name: str, make: Callable[[], pd.DataFrame]) -> None:
    """A button for a table too long to show. `make` runs on a click, outside the session."""
    decimal = captions.decimal_mark()
    download(label, captions.file_name(file_name), lambda: exports.frame_to_csv(make(), decimal))


def download(label: str, file_name: str, make: Callable[[], bytes]) -> None:
    icon = ":material/download:"
    st.download_button(label, make, file_name, "text/csv", on_click="ignore", icon=icon)
