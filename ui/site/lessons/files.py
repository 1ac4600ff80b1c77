"""A lesson as a TOML file, and the same file packed into a link."""

import base64
import re
import tomllib
import zlib
from functools import lru_cache

import tomli_w

from core.limits import InputError
from ui.site.lessons.lesson import Lesson, LessonError

FORMAT, VERSION = "neurarium-lesson", 1
MOST_BYTES = 200_000
PACKED = "~"  # begins a packed lesson, and no file's name
LONGEST_PACKED = 15_000  # the browser repeats a link in its requests, which servers limit


def write(lesson: Lesson) -> str:
    entries = lesson.entries()
    head = {"format": FORMAT, "version": VERSION, "title": entries["title"]}
    # One by one, since the library would put a list of short steps on single lines.
    steps = [tomli_w.dumps(step, multiline_strings=True) for step in entries["step"]]
    return "\n[[step]]\n".join([tomli_w.dumps(head), *steps])


@lru_cache(maxsize=64)
def read(content: bytes) -> Lesson:
    """An `InputError` gives the line and the cause."""
    if len(content) > MOST_BYTES:
        raise InputError(f"It is larger than {MOST_BYTES // 1000} kB, which is the limit.")
    try:
        text = content.decode("utf-8-sig")
        entries = tomllib.loads(text)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {line}: the file must be saved as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"It is not valid TOML: {error}.") from None
    try:
        for key, expected in (("format", FORMAT), ("version", VERSION)):
            if entries.pop(key, None) != expected:
                raise LessonError(key, f"must be {expected!r} for this release to read it")
        return Lesson.of(entries)
    except LessonError as error:
        raise InputError(f"Line {_line_of(error, text)}: {error}") from None


def pack(lesson: Lesson) -> str:
    content = write(lesson).encode()
    packed = PACKED + base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")
    if len(packed) > LONGEST_PACKED or len(content) > MOST_BYTES:
        raise InputError("It is too long for a link. Split it, or put it in the server's folder.")
    return packed


def unpack(packed: str) -> Lesson:
    unzip = zlib.decompressobj()
    try:
        content = unzip.decompress(base64.urlsafe_b64decode(packed[1:] + "=="), MOST_BYTES + 1)
    except (ValueError, zlib.error):
        content = b""
    if not unzip.eof and len(content) <= MOST_BYTES:
        raise InputError("The link was cut short or changed on its way. Ask for it again.")
    return read(content)


def _line_of(error: LessonError, text: str) -> int:
    """The line of the faulty entry, or else the first line of its step."""
    starts = [0, *(found.start() for found in re.finditer(r"(?m)^[ \t]*\[\[ *step *]]", text))]
    start, end = [*starts, len(text)][min(error.step, len(starts) - 1) :][:2]
    entry = re.compile(rf"(?m)^[ \t]*{re.escape(error.key)}[ \t]*=").search(text, start, end)
    return text.count("\n", 0, entry.start() if entry else start) + 1
