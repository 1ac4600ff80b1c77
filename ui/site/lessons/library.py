"""The lessons that a link can name: built in, in the server's folder, or packed in the link."""

import os
import re
from functools import cache
from pathlib import Path

from core.limits import InputError
from ui.site.lessons import files
from ui.site.lessons.lesson import Lesson

FOLDER_SETTING = "NEURARIUM_LESSONS"
_BUILT_IN = ("networks", "backpropagation", "selection")


@cache
def built_in() -> dict[str, Lesson]:
    folder = Path(__file__).parents[3] / "lessons"
    return {name: _open(folder / f"{name}.toml") for name in _BUILT_IN}


def in_folder() -> tuple[dict[str, Lesson], list[str]]:
    """The folder's lessons as they are now, and why each of the other files is refused."""
    folder, lessons, refusals = os.environ.get(FOLDER_SETTING), {}, []
    if folder and not Path(folder).is_dir():
        refusals.append(f"{FOLDER_SETTING} does not name a folder.")
    for path in sorted(Path(folder).glob("[!.]*.toml")) if folder else ():
        try:
            if path.stem in _BUILT_IN or not re.fullmatch(r"\w[\w. -]*", path.stem):
                raise InputError("Rename it: that name is a built-in lesson's, or has odd signs.")
            lessons[path.stem] = _open(path)
        except InputError as error:
            refusals.append(f"“{path.name}” was refused. {error}")
    return lessons, refusals


def on_server() -> dict[str, Lesson]:
    return built_in() | in_folder()[0]


def find(name: str) -> Lesson:
    if name.startswith(files.PACKED):
        return files.unpack(name)
    lessons = built_in() if name in _BUILT_IN else on_server()
    if name not in lessons:
        raise InputError(f"This server's lessons are {', '.join(lessons)}.")
    return lessons[name]


def _open(path: Path) -> Lesson:
    try:
        with path.open("rb") as file:
            return files.read(file.read(files.MOST_BYTES + 1))
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from None
