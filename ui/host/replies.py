"""Has Streamlit deliver the whole of every rerun.

A request that arrives just as a session's runner has finished gets a new runner, and Streamlit then
discards what the old one had yet to send. A whole page would be drawn again, but a panel is not: on
a busy server it would keep its old picture. There is no setting for this.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import streamlit as st
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunner, ScriptRunnerEvent

_HANDLER = "_handle_scriptrunner_event_on_event_loop"  # tests/kit/test_replies.py guards this


@contextmanager
def never_dropped() -> Iterator[None]:
    """For the life of the server."""
    handle = getattr(AppSession, _HANDLER)
    # Fast reruns overlap. Otherwise all that a runner says comes before the next one speaks.
    in_order = not st.get_option("runner.fastReruns")

    def handle_late_ones_too(
        session: AppSession, sender: ScriptRunner | None, event: ScriptRunnerEvent, *more: Any
    ) -> None:
        if in_order and event != ScriptRunnerEvent.SHUTDOWN:
            sender = session._scriptrunner
        handle(session, sender, event, *more)

    with patch.object(AppSession, _HANDLER, handle_late_ones_too):
        yield
