"""What a page asks for, and what it gets back."""

import hashlib
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

Item = TypeVar("Item", covariant=True)
Value = TypeVar("Value")


class Task(Protocol[Item]):
    """A frozen dataclass, whose fields say all that its result depends on."""

    def run(self) -> Iterator[Item | None]:
        """Yield data in short steps, or None after a step that has nothing to show."""


@dataclass(frozen=True)
class Answer(Generic[Item]):
    """`items` is all that the task has yielded. Visitors share them: never change one."""

    key: str
    items: Sequence[Item]
    done: bool

    @property
    def last(self) -> Item | None:
        return self.items[-1] if self.items else None

    def status(self, doing: str, total: int | None = None) -> str:
        """A line for a board, which is empty once the task is done."""
        if self.done:
            return ""
        return f"{doing}… {len(self.items)} of {total}" if total else f"{doing}…"


class Private(Generic[Value]):
    """A visitor's own data, as a task's field.

    The task is then shared with nobody. Its result stays out of the cache, and goes with this
    object, which keeps the latest one of each kind of task.
    """

    def __init__(self, value: Value) -> None:
        self.value = value
        self.key = uuid.uuid4().hex  # tells nothing of the content
        self.results: dict[type, object] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"results": {}}


def identify(task: Task[Any]) -> tuple[str, Private[Any] | None]:
    """A key that equal tasks share, and the task's first private field."""
    privates: list[Private[Any]] = []

    def spelled(value: Any) -> object:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and value.is_integer():
            return int(value)  # a default of 4 and a slider at 4.0 are the same setting
        if value is None or isinstance(value, str | int | float | range):
            return value
        if isinstance(value, Private):
            privates.append(value)
            return value.key
        if isinstance(value, np.ndarray) and value.dtype != object:
            return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).digest()
        if is_dataclass(value):
            return type(value), [spelled(getattr(value, each.name)) for each in fields(value)]
        if isinstance(value, Mapping):
            return spelled(list(value.items()))
        if isinstance(value, tuple | list):
            return [spelled(item) for item in value]
        raise TypeError(f"A task cannot hold a {type(value).__name__}, unless it is Private.")

    key = hashlib.sha256(repr(spelled(task)).encode()).hexdigest()[:24]
    return key, privates[0] if privates else None
