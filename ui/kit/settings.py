"""A page's settings: kept in its link, remembered across pages, and drawn as live controls."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import shorten
from typing import Any

import streamlit as st

from core.limits import InputError
from ui.host.history import came_by_history
from ui.kit import address, drag, panels
from ui.kit.board import reset_zoom
from ui.kit.captions import Origin
from ui.kit.compute import asking, current_asker
from ui.kit.fields import Field, Labels
from ui.kit.session import session
from ui.kit.widget import Event, mount

Values = dict[str, Any]

_PRIVATE = "private"  # in a link, it marks that the page showed something that the link lacks


@dataclass
class _State:
    values: Values  # without the private ones
    query: dict[str, str] | None = None  # the link as last read or written
    errors: dict[str, str] = field(default_factory=dict)
    openings: int = 0


class _States(dict[str, _State]):
    """By page."""


class _PrivateValues(dict[str, Values]):
    """By page."""


class Settings:
    """The fields of one page, by the names that links use. Values belong to the current visitor.

    `private` names what the page is showing that no link can hold, such as "a loaded network", or
    else gives "". Share and a reload then say that it is missing.
    """

    def __init__(self, page: str, private: Callable[[], str] = str, /, **fields: Field) -> None:
        self.page = page
        self.fields = fields
        self._private = private
        self._first_view: Values = {}

    def opening_on(self, **values: Any) -> "Settings":
        """Have a bare link show `values`. Any other link still starts from the defaults."""
        self._first_view = values
        return self

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    @property
    def values(self) -> Values:
        dragged = drag.current()
        return dragged.values if dragged else self.at_rest

    @property
    def at_rest(self) -> Values:
        """The values before the current drag: for axes, and for work too slow to follow it."""
        hidden = self._private_values
        return self._state.values | hidden if hidden else self._state.values

    @property
    def dragging(self) -> bool:
        return drag.current() is not None

    @property
    def openings(self) -> int:
        """How often the values have come from outside: from a link, or from another page."""
        return self._state.openings

    @property
    def private(self) -> str:
        return self._private() or ("numbers from your own data" if self._private_values else "")

    def read_link(self, query: Mapping[str, str]) -> tuple[Values, list[str]]:
        """The values that a link stands for, and a notice for each part of it that is wrong."""
        given, notices = {} if query else dict(self._first_view), []
        for name, text in query.items():
            part = f"{name[:40]}={text[:40]}"
            if name in self.fields:
                try:
                    given[name] = self.fields[name].parse(text)
                except InputError as error:
                    reason = f"{self.fields[name].label} {error}"
                    notices.append(f"The link's “{part}” was replaced by the default: {reason}.")
            elif name != _PRIVATE:
                notices.append(f"The link's “{part}” was left out: this page has no such setting.")
        return self._with_presets(self._defaults(), given), notices

    def write_link(self, values: Values) -> dict[str, str]:
        """The shortest query that `read_link` turns back into `values`."""
        given: Values = {}
        if self.as_query(values) == self.as_query(self.read_link({})[0]):
            return given
        while True:
            implied = self._with_presets(self._defaults(), given)
            differing = [
                name
                for name, kind in self.fields.items()
                if name not in given and kind.format(implied[name]) != kind.format(values[name])
            ]
            if not differing:
                return self.as_query(given or {name: values[name] for name in self._first_view})
            presets = [name for name in differing if self.fields[name].implies(values[name])]
            given |= {name: values[name] for name in presets[:1] or differing}

    def as_query(self, values: Values) -> dict[str, str]:
        return {
            name: kind.format(values[name]) for name, kind in self.fields.items() if name in values
        }

    def open(self, *, arriving: bool) -> list[str]:
        """Follow the link. A bare one, clicked on another page, restores the last visit."""
        state, query = self._state, address.page_query()
        session().until_leaving(Labels).update({n: kind.label for n, kind in self.fields.items()})
        session().until_leaving[Origin] = Origin(self._in_words, self._naming)
        is_bare = not query and address.FROM not in address.view_query()
        if arriving and is_bare and not came_by_history():
            state.query = query
        if query == state.query:
            return []
        reset_zoom()
        state.openings += 1
        state.values, notices = self.read_link(query)
        state.query, state.errors = query, {}
        if _PRIVATE not in query:
            self._private_values.clear()
        elif not self.private:
            notices.append(
                "This link was made from a table or a network of someone's own, which links and "
                "reloads cannot keep. The page is shown without it: load it again to see the same."
            )
        return notices

    def keep_link(self) -> None:
        """Mount the widget that has the link written when it lacks restored or private settings."""
        state, query = self._state, self._query()
        lacks = bool(query) and (not state.query or (_PRIVATE in query) > (_PRIVATE in state.query))
        props = {"isIncomplete": lacks, "openings": state.openings}
        mount("link", self.page, props, lambda _: self._write())

    def update(self, **changes: Any) -> None:
        """Change values as a control would. Call it from a callback, before controls are drawn."""
        state, hidden = self._state, self._private_values
        if any(self.fields[name].implies(value) for name, value in changes.items()):
            reset_zoom()
        changes = self._with_presets({}, changes)
        if hidden.keys() <= changes.keys():
            hidden.clear()
        hidden.update({name: changes.pop(name) for name in hidden.keys() & changes.keys()})
        state.values = state.values | changes
        self._write()
        panels.touch()

    def apply_preset(self, values: Values) -> None:
        """`update`, for a button that brings up another case."""
        reset_zoom()
        self.update(**values)

    def edit(self, event: Event) -> None:
        """Apply a widget's `edits`, which are texts by name. Its control says if one is refused."""
        changes, self._state.errors = self._parse(event["edits"])
        now = self.as_query(self.at_rest)
        # A value typed again in another way must not set its presets again.
        self.update(
            **{
                name: changes[name]
                for name, text in self.as_query(changes).items()
                if text != now[name]
            }
        )

    def changes_for(self, name: str, text: str) -> Values:
        """What a visitor's edit changes. A subclass may add to it, or refuse it in context."""
        return {name: self.fields[name].parse(text)}

    def hand_over(self, values: Values, private: Collection[str] = ()) -> None:
        """From another page, set what this one shows when it is next reached by a bare link.

        `private` values stay out of the link until a preset or another link replaces them.
        """
        shared = {name: value for name, value in values.items() if name not in private}
        self._state.values = self._with_presets(self._defaults(), shared)
        self._state.query = None
        self._state.openings += 1
        session().own(_PrivateValues)[self.page] = {name: values[name] for name in private}

    def controls(
        self,
        *names: str,
        folded: Sequence[str] = (),
        fold_label: str = "More settings",
        columns: int = 1,
        shown_as: Mapping[str, Field] | None = None,
    ) -> None:
        """Draw live controls for `names`, and for `folded` under a fold.

        `shown_as` gives stand-ins for fields whose options depend on data, each at its default.
        """
        key = f"{self.page}-{(*names, *folded)[0]}"
        self.offers(*names, *folded)
        chosen = address.chosen_controls()
        if chosen is not None:
            names, folded = tuple(name for name in (*names, *folded) if name in chosen), ()
        elif address.presenting():
            folded = ()
        shown_as, errors = shown_as or {}, self._state.errors
        fields = {**self.fields, **shown_as}
        values = self.values | {name: kind.default for name, kind in shown_as.items()}
        described = [
            fields[name].describe()
            | {"name": name, "folded": name in folded, "error": errors.get(name, "")}
            | {"text": fields[name].format(values[name])}
            for name in (*names, *folded)
        ]
        props = {"fields": described, "foldLabel": fold_label, "columns": columns}
        mount("controls", key, props, self.edit)

    def offers(self, *names: str) -> bool:
        """Whether to draw a control of the page's own for `names`. Share then lists them."""
        if current_asker().is_main:
            panels.main_controls().update(names)
        return address.offers(*names)

    def offered(self) -> dict[str, str]:
        """The label of each setting that has a control in the current view."""
        names = panels.main_controls()
        return {name: kind.label for name, kind in self.fields.items() if name in names}

    def follow_drags(self, draw: panels.Draw) -> None:
        """Call `draw` now, and for each position of a drag. One function of a page can do so.

        A drag causes no rerun, so `draw` may show only the kit's widgets, and notices.
        """
        asker = current_asker()

        def drag_to(edits: dict[str, str]) -> dict[str, Any]:
            values = self._with_presets(self.at_rest, self._parse(edits)[0])
            with drag.to(values) as dragged, asking(asker) as drawing:
                try:
                    draw()
                except InputError as error:
                    refusal = session().until_leaving(Labels).worded(str(error))
                    return {"drawn": dragged.drawn, "refusal": refusal}
            return {"drawn": dragged.drawn, "waiting": bool(drawing.awaited)}

        session().services["drag"] = drag_to
        with panels.refusals():
            draw()

    @property
    def _state(self) -> _State:
        states = session().lasting(_States)
        if self.page not in states:
            states[self.page] = _State(self.read_link({})[0])
        return states[self.page]

    @property
    def _private_values(self) -> Values:
        return session().own(_PrivateValues).setdefault(self.page, {})

    def _defaults(self) -> Values:
        return {name: kind.default for name, kind in self.fields.items()}

    def _with_presets(self, values: Values, changes: Values) -> Values:
        implied: Values = {}
        for name, kind in self.fields.items():
            if name in changes:
                implied |= kind.implies(changes[name])
        return values | implied | changes

    def _parse(self, edits: Mapping[str, str]) -> tuple[Values, dict[str, str]]:
        changes: Values = {}
        errors = {}
        for name in edits.keys() & self.fields.keys():
            kind, text = self.fields[name], edits[name]
            try:
                changes |= self.changes_for(name, text)
            except InputError as error:
                errors[name] = f"“{text[:40]}” was not used: {kind.label} {error}."
        return changes, errors

    def _naming(self) -> dict[str, str]:
        """The seed, and the settings that differ from the defaults."""
        seed = {"seed": self["seed"]} if "seed" in self.fields else {}
        return self.as_query(seed) | self.write_link(self._state.values)

    def _in_words(self) -> str:
        texts, named = self.as_query(self._state.values), {*self.offered(), *self._naming()}
        parts = [
            f"{self.fields[name].label} = {shorten(text, 120, placeholder='…')}"
            for name, text in texts.items()
            if name in named and text and name not in self._private_values
        ]
        parts += [f"with {self.private}"] if self.private else []
        return f"Neurarium, /{self.page}: {'; '.join(parts)}."

    def _query(self) -> dict[str, str]:
        return self.write_link(self._state.values) | ({_PRIVATE: "1"} if self.private else {})

    def _write(self) -> None:
        query = self._state.query = self._query()
        if query != address.page_query():
            st.query_params.from_dict(query | address.view_query())
