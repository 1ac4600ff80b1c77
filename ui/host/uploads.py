"""Visitors' files: never on disk, within one memory budget, and released with their session."""

import asyncio
import gc
import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

import streamlit as st
from cachetools import TTLCache
from starlette.formparsers import MultiPartParser
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import DeletedFile

from core.limits import InputError
from ui.kit.panels import notice
from ui.kit.session import session

NO_ROOM = (
    "The server has no room for this file at the moment, because the tables in use fill its "
    "memory. Try again in a few minutes, or with fewer rows or columns."
)
_SWEEP_SECONDS = 10
_MEGABYTE = 2**20


class Budget:
    """The memory for all uploads. A share lasts as long as its owner, or until it is changed."""

    def __init__(self, size: int, unclaimed: Callable[[], int] = int) -> None:
        self._size, self._unclaimed = size, unclaimed
        self._shares: WeakKeyDictionary[object, int] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def allot(self, owner: object, size: int) -> None:
        """Large shares must leave a fifth free, so that they never keep out small ones."""
        with self._lock:
            held = self._shares.get(owner, 0)
            limit = self._size if size < self._size / 200 else 0.8 * self._size
            if size > held and sum(self._shares.values()) + self._unclaimed() - held + size > limit:
                raise InputError(NO_ROOM)
            self._shares[owner] = size


def _unclaimed() -> int:
    """The bytes that Streamlit has received, and that no page has taken yet."""
    files: Any = Runtime.instance()._uploaded_file_mgr
    return int(files._total_bytes)


BUDGET = Budget(int(os.environ.get("NEURARIUM_UPLOAD_MB", "1000")) * _MEGABYTE, _unclaimed)
_turned_away: TTLCache[str, bool] = TTLCache(1000, 120)  # by file id


def within_budget(app: ASGIApp) -> ASGIApp:
    """Middleware. A file that does not fit is discarded as it arrives, and its button says why."""

    async def budgeted_app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            return await app(scope, receive, send)
        request, arrival = Request(scope, receive), threading.Event()
        largest = st.get_option("server.maxUploadSize") * _MEGABYTE
        try:
            size = min(int(request.headers.get("content-length", largest)), largest)
            BUDGET.allot(arrival, 2 * size)  # Streamlit copies it once
        except InputError:
            try:
                async for _ in request.stream():
                    pass
            except ClientDisconnect:
                return None
            _turned_away[scope["path"].rpartition("/")[2]] = True
            # The browser shows any failure as a bare status code.
            return await Response(status_code=204)(scope, receive, send)
        try:
            return await app(scope, receive, send)
        finally:
            BUDGET.allot(arrival, 0)

    return budgeted_app


class _Counts(Counter[str]):
    """How many files each button has had."""


class _Refusals(dict[str, str]):
    """Why each button's last file was not taken."""


def upload_button(
    key: str,
    label: str,
    on_file: Callable[[str, bytes], None],
    *,
    types: Sequence[str] | None = None,
    megabytes: int,
) -> None:
    """Hand each file's name and content to `on_file`, as a callback. Streamlit keeps no copy."""
    counts = session().lasting(_Counts)

    def receive(number: int) -> None:
        file, context = st.session_state.get(f"upload-{key}-{number}"), get_script_run_ctx()
        is_gone = isinstance(file, DeletedFile)
        # The browser goes on reporting a file after it was taken.
        if not file or not context or (is_gone and not _turned_away.pop(file.file_id, False)):
            return
        counts[key] = max(counts[key], number + 1)  # a new widget, which is empty
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        with refusing(key):
            if is_gone:
                raise InputError(NO_ROOM)
            content = file.getvalue()
            file.truncate(0)  # or the widget would keep a refused file
            on_file(file.name, content)

    # The last widget stays, hidden: over a slow link, a second file may be on its way through it.
    with st.container(key=f"files-{key}"):
        for number in range(counts[key] + 1)[-2:]:
            st.file_uploader(
                label,
                types,
                key=f"upload-{key}-{number}",
                on_change=receive,
                args=(number,),
                max_upload_size=megabytes,
            )
    if refusal := session().until_leaving(_Refusals).get(key):
        notice(refusal)


@contextmanager
def refusing(key: str) -> Iterator[None]:
    """If the block refuses its input, the reason stands under the button until the next file."""
    refusals = session().until_leaving(_Refusals)
    refusals.pop(key, None)
    try:
        yield
    except InputError as refusal:
        refusals[key] = str(refusal)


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
