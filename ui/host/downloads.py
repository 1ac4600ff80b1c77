"""Keeps a download until the browser has had time to fetch it.

Streamlit deletes the file after the next two reruns, whoever they are for. In a class, that is a
few milliseconds after the click.
"""

import time
from contextlib import AbstractContextManager
from unittest.mock import patch

from streamlit.runtime import media_file_manager
from streamlit.runtime.media_file_storage import MediaFileKind

_KEPT_SECONDS = 10


class _Timed(media_file_manager.MediaFileMetadata):
    def __init__(self, kind: MediaFileKind) -> None:
        super().__init__(kind)
        self._made_at = time.monotonic()

    @property
    def is_marked_for_delete(self) -> bool:
        return time.monotonic() - self._made_at > _KEPT_SECONDS


def kept_for_the_browser() -> AbstractContextManager[object]:
    """For the life of the server. tests/kit/test_reruns.py guards it."""
    return patch.object(media_file_manager, "MediaFileMetadata", _Timed)
