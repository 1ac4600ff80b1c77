"""Which lesson is open, and at which step."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from core.limits import InputError, Range
from ui.kit.fields import Field, Number
from ui.kit.settings import Settings
from ui.site.lessons import library
from ui.site.lessons.lesson import MOST_STEPS


@dataclass(frozen=True)
class _LessonName(Field):
    """A menu of the server's lessons, which also accepts one packed in the link."""

    control = "Choice"

    def parse(self, text: str) -> str:
        try:
            library.find(text)
        except InputError as error:
            raise InputError(f"cannot be opened. {str(error).rstrip('.')}") from None
        return text

    def implies(self, value: str) -> Mapping[str, Any]:
        return {"step": 1}

    def describe(self) -> dict[str, Any]:
        current = SETTINGS["lesson"]
        lessons = library.on_server() | {current: library.find(current)}
        options = [(name, lesson.subject[:60]) for name, lesson in lessons.items()]
        return super().describe() | {"options": options}


SETTINGS: Settings = Settings(
    "lessons",
    lesson=_LessonName("Lesson", "networks"),
    step=Number("Step", 1, Range(1, MOST_STEPS + 1, whole=True)),  # the summary comes last
)
