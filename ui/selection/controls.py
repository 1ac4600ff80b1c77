"""The controls that the two pages share, beyond plain fields: their tabs and the penalty."""

from collections.abc import Mapping
from html import escape
from typing import Any

import streamlit as st

import core
from ui.kit import address
from ui.kit.settings import Settings
from ui.selection.fields import CRITERIA, FAMILY, criteria_of
from ui.selection.hypothesis_figures import MARKS


def tabs(settings: Settings, name: str, labels: Mapping[Any, str]) -> None:
    """A row of buttons for the setting that decides what the page shows."""
    if not address.offers(name):
        return
    key = f"tabs-{name}"
    st.session_state[key] = settings[name]
    st.segmented_control(
        settings.fields[name].label,
        list(labels),
        format_func=labels.__getitem__,
        key=key,
        required=True,
        on_change=lambda: settings.update(**{name: st.session_state[key]}),
        label_visibility="collapsed",
        width="stretch",
    )


def penalty_controls(settings: Settings, *, menu: bool = True, clauses: bool = True) -> None:
    """The penalty and the clauses of H-4. Without its `menu`, it is the one that c and α define."""
    if not address.offers("c", "alpha", *["penalty"] * menu):
        return
    criteria, name = criteria_of(settings.values), settings["penalty"] if menu else FAMILY
    with st.container(key="penalty"):
        if menu and address.offers("penalty"):
            settings.controls("penalty")
        if address.offers("c", "alpha"):
            # Always one line, so that the sliders do not move under the hand that wakes them.
            is_idle = criteria[name] != criteria[FAMILY]
            text = (
                f"Unused by {CRITERIA[name]}; move to try"
                if is_idle
                else f"{'In use' if menu else 'For the last chart'}: {CRITERIA[FAMILY]}"
            )
            st.html(f'<p class="family{" idle" * is_idle}">{text}</p>')
            settings.controls("c", "alpha")
        if clauses:
            st.html(_clauses(criteria[name]))


def _clauses(penalty: core.Penalty) -> str:
    items = []
    for clause, held in core.penalty_clauses(penalty).items():
        verdict = "holds" if held else "fails"
        text = escape(clause).replace("_n", "<sub>n</sub>")
        items.append(f'<li class="{verdict}">{MARKS[verdict]} {text}</li>')
    verdict = core.check_penalty(penalty).verdict
    return (
        f'<div class="h4-verdict" role="status"><b class="{verdict}">H-4 {verdict}</b>'
        f"<ul>{''.join(items)}</ul></div>"
    )
