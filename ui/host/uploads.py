"""Visitors' files: never on disk, held by their session alone, and released when it ends."""

import asyncio
import gc
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

_SWEEP_SECONDS = 10


def upload_button(
    key: str,
    label: str,
    on_file: Callable[[str, bytes], None],
    *,
    types: Sequence[str],
    megabytes: int,
) -> None:
    """Hand each file's name and content to `on_file`, as a callback. Streamlit keeps no copy."""
    count = st.session_state.get(f"{key}-count", 0)
    widget = f"upload-{key}-{count}"

    def receive() -> None:
        file, context = st.session_state[widget], get_script_run_ctx()
        if file and context:
            st.session_state[f"{key}-count"] = count + 1  # a new widget, which is empty
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
            on_file(file.name, file.getvalue())

    st.file_uploader(label, types, key=widget, on_change=receive, max_upload_size=megabytes)


@contextmanager
def kept_private() -> Iterator[None]:
    """For the life of the server."""
    MultiPartParser.spool_max_size = sys.maxsize  # or a file over 1 MB would spill onto the disk
    sweeper = asyncio.create_task(_release_departed())
    try:
        yield
    finally:
        sweeper.cancel()


async def _release_departed() -> None:
    """Streamlit drops an expired session only when another one ends, which may be never."""
    waiting: set[str] = set()
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        runtime = Runtime.instance()
        # There is no public way to ask. tests/your_data/test_privacy.py guards this one.
        disconnected = runtime._session_mgr._session_storage._cache  # type: ignore[attr-defined]
        if disconnected.expire() or waiting - set(disconnected):
            gc.collect()  # a session is part of reference cycles
        waiting = set(disconnected)
        runtime.media_file_mgr.remove_orphaned_files()
