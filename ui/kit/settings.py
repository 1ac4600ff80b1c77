"""A page's settings: kept in its link, remembered across pages, and drawn as live controls."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from core.limits import InputError
from ui.kit import address, panels
from ui.kit.fields import Field
from ui.kit.widget import Event, mount

Values = dict[str, Any]


@dataclass
class _State:
    values: Values
    at_rest: Values
    query: dict[str, str] | None = None  # the link as last read or written
    dragging: bool = False
    errors: dict[str, str] = field(default_factory=dict)
    private: frozenset[str] = frozenset()  # kept out of the link
    openings: int = 0


class Settings:
    """The fields of one page, by the names that links use. Values belong to the current visitor."""

    def __init__(self, page: str, /, **fields: Field) -> None:
        self.page = page
        self.fields = fields

    def __getitem__(self, name: str) -> Any:
        return self._state.values[name]

    @property
    def values(self) -> Values:
        return self._state.values

    @property
    def at_rest(self) -> Values:
        """The values before the current drag: for axes, and for work too slow to follow it."""
        return self._state.at_rest

    @property
    def dragging(self) -> bool:
        return self._state.dragging

    @property
    def openings(self) -> int:
        """How often the values have come from outside: from a link, or from another page."""
        return self._state.openings

    def read_link(self, query: Mapping[str, str]) -> tuple[Values, list[str]]:
        """The values that a link stands for, and a notice for each part of it that is wrong."""
        given, notices = {}, []
        for name, text in query.items():
            part = f"{name[:40]}={text[:40]}"
            if name not in self.fields:
                notices.append(f"The link's “{part}” was left out: this page has no such setting.")
                continue
            try:
                given[name] = self.fields[name].parse(text)
            except InputError as error:
                label = self.fields[name].label
                notices.append(f"The link's “{part}” was replaced by the default: {label} {error}.")
        return self._with_presets(self._defaults(), given), notices

    def write_link(self, values: Values) -> dict[str, str]:
        """The shortest query that `read_link` turns back into `values`."""
        given: Values = {}
        while True:
            implied = self._with_presets(self._defaults(), given)
            differing = [
                name
                for name, kind in self.fields.items()
                if name not in given and kind.format(implied[name]) != kind.format(values[name])
            ]
            if not differing:
                return self.as_query(given)
            presets = [name for name in differing if self.fields[name].implies(values[name])]
            given |= {name: values[name] for name in presets[:1] or differing}

    def as_query(self, values: Values) -> dict[str, str]:
        return {
            name: kind.format(values[name]) for name, kind in self.fields.items() if name in values
        }

    def open(self, *, arriving: bool) -> list[str]:
        """Follow the link, or else, coming from another page, restore the last visit's values."""
        state, query = self._state, address.page_query()
        notices: list[str] = []
        # Coming back to a link that lacks its private values must not lose them.
        if arriving and (not query or (state.private and query == state.query)):
            state.at_rest, state.query = state.values, query
        elif arriving or query != state.query:
            state.openings += 1
            state.values, notices = self.read_link(query)
            state.at_rest, state.query, state.errors = state.values, query, {}
            state.private = frozenset()
        state.dragging = False
        return notices

    def keep_link(self) -> None:
        """Mount the widget that has restored settings written to a bare link."""
        state = self._state
        props = {"isBare": not state.query and bool(self._query()), "openings": state.openings}
        mount("link", self.page, props, lambda _: self._write())

    def update(self, **changes: Any) -> None:
        """Change values as a control would. Call it from a callback, before controls are drawn."""
        self._change(changes)
        self._settle()

    def hand_over(self, values: Values, private: Collection[str] = ()) -> None:
        """From another page, set what this one shows when it is next reached by a bare link.

        `private` values stay out of the link until a preset or another link replaces them.
        """
        self._state.values = self._with_presets(self._defaults(), values)
        self._state.private = frozenset(private)
        self._state.openings += 1

    def controls(
        self,
        *names: str,
        folded: Sequence[str] = (),
        fold_label: str = "More settings",
        columns: int = 1,
    ) -> None:
        """Draw live controls for `names`, and for `folded` under a fold."""
        key = f"{self.page}-{(*names, *folded)[0]}"
        chosen = address.chosen_controls()
        if chosen is not None:
            names, folded = tuple(name for name in (*names, *folded) if name in chosen), ()
        elif address.presenting():
            folded = ()
        state = self._state
        described = [
            self.fields[name].describe()
            | {"name": name, "folded": name in folded, "error": state.errors.get(name, "")}
            | {"text": self.fields[name].format(state.values[name])}
            for name in (*names, *folded)
        ]
        props = {"fields": described, "foldLabel": fold_label, "columns": columns}
        mount("controls", key, props, self._on_edit)

    @property
    def _state(self) -> _State:
        key = f"settings-{self.page}"
        if key not in st.session_state:
            values = self._with_presets(self._defaults(), {})
            st.session_state[key] = _State(values, values)
        state: _State = st.session_state[key]
        return state

    def _defaults(self) -> Values:
        return {name: kind.default for name, kind in self.fields.items()}

    def _with_presets(self, values: Values, changes: Values) -> Values:
        implied: Values = {}
        for name, kind in self.fields.items():
            if name in changes:
                implied |= kind.implies(changes[name])
        return values | implied | changes

    def _change(self, changes: Values) -> None:
        state = self._state
        state.values = self._with_presets(state.values, changes)
        if state.private <= self._with_presets({}, changes).keys():
            state.private = frozenset()

    def _on_edit(self, event: Event) -> None:
        state, changes = self._state, {}
        state.errors = {}
        for name, text in event["edits"].items():
            try:
                changes[name] = self.fields[name].parse(text)
            except InputError as error:
                state.errors[name] = (
                    f"“{text[:40]}” was not used: {self.fields[name].label} {error}."
                )
        self._change(changes)
        state.dragging = bool(event.get("dragging"))
        if not state.dragging:
            self._settle()

    def _settle(self) -> None:
        state = self._state
        state.at_rest, state.dragging = state.values, False
        self._write()
        panels.touch()

    def _query(self) -> dict[str, str]:
        whole = self.write_link(self.at_rest)
        return {name: text for name, text in whole.items() if name not in self._state.private}

    def _write(self) -> None:
        query = self._state.query = self._query()
        if query != address.page_query():
            st.query_params.from_dict(query | address.view_query())


def forget_private() -> None:
    """Put back the defaults of every page that holds private values."""
    for key, state in list(st.session_state.items()):
        if isinstance(state, _State) and state.private:
            del st.session_state[key]
