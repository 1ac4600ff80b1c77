"""The content of a user's file, however it is handed over."""

import os
from pathlib import Path
from typing import IO

from .limits import InputError

Source = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]


def read_bytes(source: Source, max_megabytes: int) -> bytes:
    """Read a path, bytes or a file object, but never more than the limit."""
    limit = max_megabytes * 2**20
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return read_bytes(file, max_megabytes)
    if not isinstance(source, bytes) and not hasattr(source, "read"):
        raise InputError(
            f"source must be a path, bytes or a file object, not {type(source).__name__}."
        )
    content = source if isinstance(source, bytes) else source.read(limit + 1)
    if len(content) > limit:
        raise InputError(f"The file is larger than {max_megabytes} MB, which is the limit.")
    return content.encode() if isinstance(content, str) else content
