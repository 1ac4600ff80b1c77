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


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: Sequence[Step]
