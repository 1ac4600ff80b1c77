"""The earlier ways to compute, on top of `compute`, for the pages that do not use it yet."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import joblib
import streamlit as st

from ui.compute.task import Answer
from ui.kit import panels
from ui.kit import player as playing
from ui.kit.compute import compute, so_far

Item = TypeVar("Item")


@dataclass(frozen=True)
class Progress(Answer[Item], Generic[Item]):
    items: list[Item]
    queued_behind: int = 0


@dataclass
class _Call:
    key: str

    def run(self) -> Iterator[Any]:
        for item in vars(self)["work"](*vars(self)["args"]):
            yield (item,)


def follow(
    slot: str, work: Callable[..., Iterable[Item]], *args: Any, key: str | None = None, **_: Any
) -> Progress[Item]:
    call = _Call(joblib.hash((work.__qualname__, args if key is None else key)))
    vars(call).update(work=work, args=args)
    try:
        answer = compute(call)
    except LookupError:
        answer = so_far(call)
    return Progress(call.key, [item for (item,) in answer.items], answer.done)


def cancel(slot: str) -> None: ...


def cancel_private() -> None: ...


def calculate(work: Callable[..., Item], *args: Any, **kwargs: Any) -> Item:
    return work(*args, **kwargs)


def position_of(key: str) -> int:
    return int(st.session_state.get(f"playing-{key}", ("", 0))[1])


def player(key: str, *args: Any, run: str, start: int = 0, on_stop: Any = None, **more: Any) -> int:
    def stop(position: int) -> None:
        st.session_state[f"playing-{key}"] = run, position
        panels.touch()
        if on_stop:
            on_stop(position)

    if st.session_state.get(f"playing-{key}", ("", 0))[0] != run:
        st.session_state[f"playing-{key}"] = run, start
    playing.player(key, *args, run=run, position=position_of(key), on_stop=stop, **more)
    return position_of(key)
