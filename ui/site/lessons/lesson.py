"""The shape of a lesson. Its text is Markdown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """A question to predict, the settings that answer it, and the explanation."""

    title: str
    question: str
    guesses: Sequence[str]
    answer: int
    page: str
    query: Mapping[str, object]
    look_at: str
    explanation: str

    def verdict(self, guess: str | None) -> str:
        answer = self.guesses[self.answer]
        if guess is None:
            return f"**{answer}.**"
        opening = "As you predicted:" if guess == answer else f"You predicted “{guess}”. In fact:"
        return f"{opening} **{answer}.**"


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: Sequence[Step]

    @property
    def subject(self) -> str:
        return self.title.partition(":")[0]
