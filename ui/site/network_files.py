"""Buttons that save a page's network as JSON, and load one back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st

import core
from core.limits import InputError
from ui.host.uploads import upload_button
from ui.kit import panels
from ui.kit.session import session

Kind = TypeVar("Kind", core.MLP, core.Regressor)

_MEGABYTES = 1  # far more than any network that a page can show
_KINDS = {
    core.MLP: "a multilayer perceptron (One step, Training)",
    core.Regressor: "a regression network (BIC, Your data)",
}


@dataclass
class _Loads:
    """What became of the last file given to each button, by its key."""

    refusals: dict[str, str] = field(default_factory=dict)
    just_loaded: set[str] = field(default_factory=set)


def save_button(network: core.MLP | core.Regressor, file_name: str = "network.json") -> None:
    st.download_button(
        "Save the network as JSON",
        lambda: core.network_to_json(network),
        file_name,
        "application/json",
        on_click="ignore",
        icon=":material/download:",
    )


def load_button(
    key: str, kind: type[Kind], use: Callable[[Kind], None], label: str = "Load a saved network"
) -> None:
    """`use` receives the network in a callback, so it may call `settings.update`.

    It may refuse the network by raising `InputError` before it changes anything. The reason for
    any refusal is shown here. After a load, the whole page runs again.
    """
    loads = session().until_leaving(_Loads)

    def load(name: str, content: bytes) -> None:
        try:
            network = core.load_network(content)
            if not isinstance(network, kind):
                raise InputError(
                    f"It holds {_KINDS[type(network)]}, and this page needs {_KINDS[kind]}."
                )
            use(network)
        except InputError as error:
            loads.refusals[key] = f"“{name}” was not loaded. {error}"
        else:
            loads.refusals.pop(key, None)
            loads.just_loaded.add(key)

    upload_button(key, label, load, types=["json"], megabytes=_MEGABYTES)
    if reason := loads.refusals.get(key):
        panels.notice(reason)
    if key in loads.just_loaded:
        loads.just_loaded.remove(key)
        st.rerun()
