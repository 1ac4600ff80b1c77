"""A student's predictions in one lesson, which their own browser keeps."""

import contextlib
import hashlib
from dataclasses import dataclass

import pandas as pd

from core.limits import InputError
from ui.kit import storage
from ui.kit.fields import any_number
from ui.site.lessons.lesson import Lesson, Step

NUMBER = any_number("Your prediction")


@dataclass(frozen=True)
class Predictions:
    lesson: Lesson

    @property
    def key(self) -> str:
        return f"predictions-{_digest(self.lesson.title)}"

    @property
    def typed(self) -> dict[str, str]:
        return storage.read(self.key) or {}

    def note(self, texts: dict[str, str]) -> None:
        if storage.read(self.key) is not None:  # or it would replace those not yet fetched
            storage.write(self.key, self.typed | texts)

    def forget(self) -> None:
        storage.write(self.key, {})

    def of(self, step: Step) -> float | None:
        with contextlib.suppress(InputError):
            value = NUMBER.parse(self.typed.get(name_of(step), ""))
            return value if not step.choices or value in range(1, len(step.choices) + 1) else None
        return None

    def summary(self) -> pd.DataFrame:
        rows = []
        for number, step in enumerate(self.lesson.steps, 1):
            if step.answer is not None:
                guess = self.of(step)
                result = (
                    "no prediction" if guess is None else ("wrong", "right")[step.is_right(guess)]
                )
                said = "" if guess is None else step.worded(guess)
                rows.append((number, step.title, said, step.solution, result))
        return pd.DataFrame(rows, columns=["Step", "Title", "Prediction", "Answer", "Result"])


def name_of(step: Step) -> str:
    """A prediction stays with its question when a teacher mends or reorders the other steps."""
    return _digest((step.title, step.question, step.choices, step.link))


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]
