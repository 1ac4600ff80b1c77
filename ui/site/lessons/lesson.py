"""What a lesson is, and the checks on one that a user wrote. See docs/lessons.md."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any
from urllib.parse import parse_qsl

from core.limits import InputError
from ui.site.lessons import prose
from ui.site.pages import lab_of

MOST_STEPS, MOST_CHOICES, LONGEST_TEXT, LONGEST_LINK = 40, 10, 4_000, 10_000


class LessonError(InputError):
    """`step` counts from 1, and is 0 for the lesson's own entries."""

    def __init__(self, key: str, cause: str, step: int = 0) -> None:
        super().__init__(f"{f'In step {step}, ' if step else ''}“{key[:40]}” {cause}.")
        self.key, self.cause, self.step = key, cause, step


@dataclass(frozen=True)
class Step:
    """With `choices`, `answer` is the right one's number, from 1. Without, it is a value."""

    title: str
    link: str
    question: str = ""
    choices: tuple[str, ...] = ()
    answer: float | None = None
    tolerance: float = 0
    look_at: str = ""
    explanation: str = ""

    @classmethod
    def of(cls, entries: Mapping[str, Any]) -> "Step":
        _check_keys(entries, {each.name for each in fields(cls)})
        texts = {key: _text(entries, key) for key in ("question", "look_at", "explanation")}
        choices = entries.get("choices", [])
        if not isinstance(choices, list) or len(choices) not in (0, *range(2, MOST_CHOICES + 1)):
            raise LessonError("choices", f"must be a list of 2 to {MOST_CHOICES} texts")
        choices = tuple(_text({"choices": choice}, "choices", needed=True) for choice in choices)
        answer, tolerance = _number(entries, "answer"), _number(entries, "tolerance") or 0
        if choices and answer not in range(1, len(choices) + 1):
            raise LessonError("answer", f"must be the right choice's number, 1 to {len(choices)}")
        if tolerance < 0 or (tolerance and (choices or answer is None)):
            raise LessonError("tolerance", "must be positive, and go with a numeric answer")
        title, link = _text(entries, "title", needed=True), entries.get("link")
        if not isinstance(link, str) or not lab_of(_page(link)) or not link.startswith("/"):
            raise LessonError("link", "must lead to a lab on this site, such as /ensemble?g=6")
        if len(link) > LONGEST_LINK:
            raise LessonError("link", f"must be at most {LONGEST_LINK:,} characters long")
        return cls(title, link, choices=choices, answer=answer, tolerance=tolerance, **texts)

    @property
    def page(self) -> str:
        return _page(self.link)

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.link.partition("?")[2], keep_blank_values=True))

    def worded(self, prediction: float) -> str:
        return self.choices[int(prediction) - 1] if self.choices else f"{prediction:.10g}"

    @property
    def solution(self) -> str:
        margin = f" ± {self.tolerance:g}" if self.tolerance else ""
        return "" if self.answer is None else self.worded(self.answer) + margin

    def is_right(self, prediction: float) -> bool:
        if self.answer is None:
            return False
        # 1.1 is within 0.1 of 1, though not in binary.
        return abs(prediction - self.answer) <= self.tolerance + 1e-12 * abs(prediction)


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]

    @classmethod
    def of(cls, entries: Mapping[str, Any]) -> "Lesson":
        _check_keys(entries, {"title", "step"})
        title, written, steps = _text(entries, "title", needed=True), entries.get("step"), []
        is_list = isinstance(written, list) and all(isinstance(each, dict) for each in written)
        if not (is_list and written and len(written) <= MOST_STEPS):
            raise LessonError("step", f"must be given 1 to {MOST_STEPS} times, as [[step]]")
        for number, step in enumerate(written, 1):
            try:
                steps.append(Step.of(step))
            except LessonError as error:
                raise LessonError(error.key, error.cause, number) from None
        return cls(title, tuple(steps))

    def entries(self) -> dict[str, Any]:
        """What `of` takes."""
        steps = [
            {
                each.name: list(value) if isinstance(value, tuple) else value
                for each in fields(Step)
                if (value := getattr(step, each.name)) != each.default
            }
            for step in self.steps
        ]
        return {"title": self.title, "step": steps}

    @property
    def subject(self) -> str:
        return self.title.partition(":")[0]


def _page(link: str) -> str:
    return link.partition("?")[0].removeprefix("/")


def _check_keys(entries: Mapping[str, Any], known: set[str]) -> None:
    if unknown := entries.keys() - known:
        raise LessonError(min(unknown), f"is not one of {', '.join(sorted(known))}")


def _text(entries: Mapping[str, Any], key: str, *, needed: bool = False) -> str:
    text = entries.get(key, "")
    if not isinstance(text, str) or len(text) > LONGEST_TEXT:
        raise LessonError(key, f"must be a text in quotes, of up to {LONGEST_TEXT:,} characters")
    if needed and not text.strip():
        raise LessonError(key, "is missing")
    try:
        prose.paragraphs(text)
    except InputError as error:
        raise LessonError(key, str(error)) from None
    return text.strip()


def _number(entries: Mapping[str, Any], key: str) -> float | None:
    value: float | None = entries.get(key)
    if value is not None and not (type(value) in (int, float) and abs(value) < 1e100):
        raise LessonError(key, "must be a number")
    return value
