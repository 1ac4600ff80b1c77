"""The lesson that a teacher is writing. It is kept in their browser, and need not be valid yet."""

import contextlib
import secrets
from dataclasses import asdict, dataclass, field
from typing import Any

from core.limits import InputError
from ui.kit import storage
from ui.kit.fields import any_number
from ui.site.lessons.lesson import Lesson

KEY = "lesson-draft"


@dataclass
class Draft:
    """Each step holds the text of its boxes, and an `id` that outlasts a change of order."""

    title: str = "My lesson"
    steps: list[dict[str, str]] = field(default_factory=list)

    @classmethod
    def load(cls) -> "Draft | None":
        """None until the browser has sent it."""
        stored = storage.read(KEY)
        return None if stored is None else cls(**stored)

    def save(self) -> None:
        storage.write(KEY, asdict(self))

    @classmethod
    def copy_of(cls, lesson: Lesson) -> "Draft":
        draft = cls(lesson.title)
        for step in lesson.entries()["step"]:
            choices = [" ".join(choice.split()) for choice in step.pop("choices", ())]
            draft.add(choices="\n".join(choices), **{key: _typed(step[key]) for key in step})
        return draft

    def add(self, **texts: str) -> None:
        self.steps.append(texts | {"id": secrets.token_hex(4)})

    def lesson(self) -> Lesson:
        return Lesson.of({"title": self.title, "step": [_entries(step) for step in self.steps]})


def _typed(value: object) -> str:
    """A file's lines break anywhere, and a box wraps its own."""
    return "\n\n".join(" ".join(part.split()) for part in str(value).split("\n\n"))


def _entries(step: dict[str, str]) -> dict[str, Any]:
    entries: dict[str, Any] = {key: text for key, text in step.items() if text and key != "id"}
    entries["choices"] = [line for line in step.get("choices", "").splitlines() if line.strip()]
    for key in entries.keys() & {"answer", "tolerance"}:
        with contextlib.suppress(InputError):  # left as text, it is refused with its place
            number = any_number(key).parse(entries[key])
            entries[key] = int(number) if number.is_integer() and abs(number) < 1e15 else number
    return entries
