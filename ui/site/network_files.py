"""Buttons that save a page's network as JSON, and load one back."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

import core
from core.limits import InputError
from ui.host.uploads import upload_button
from ui.kit.session import session

Kind = TypeVar("Kind", core.MLP, core.Regressor)

_MEGABYTES = 1  # far more than any network that a page can show
_KINDS = {
    core.MLP: "a multilayer perceptron (One step, Training)",
    core.Regressor: "a regression network (BIC, Your data)",
}


class _JustLoaded(set[str]):
    """The keys of the buttons whose network the rest of the page has yet to see."""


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
    just_loaded = session().until_leaving(_JustLoaded)

    def load(name: str, content: bytes) -> None:
        try:
            network = core.load_network(content)
            if not isinstance(network, kind):
                raise InputError(
                    f"It holds {_KINDS[type(network)]}, and this page needs {_KINDS[kind]}."
                )
            use(network)
        except InputError as error:
            raise InputError(f"“{name}” was not loaded. {error}") from None
        just_loaded.add(key)

    upload_button(key, label, load, types=["json"], megabytes=_MEGABYTES)
    if key in just_loaded:
        just_loaded.remove(key)
        st.rerun()
