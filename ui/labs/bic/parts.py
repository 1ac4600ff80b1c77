"""Controls and buttons that both model-selection pages have."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

import core
from core.plots.selection.study import FAMILY
from ui.compute.task import Answer, Item, Task
from ui.kit import address, panels
from ui.kit.compute import compute
from ui.kit.session import session
from ui.kit.settings import Settings, Values
from ui.labs.bic.settings import experiment_of, penalty_of
from ui.labs.bic.tasks import Experiment
from ui.labs.bic.teachers import RANDOM, WEIGHTS, as_edited, teacher_of
from ui.site import layout

MARKS = {"holds": "✓", "fails": "✗", "undecided": "?"}


def only_if(is_relevant: bool, *names: str) -> list[str]:
    """Controls that matter only at some settings. A link that names one always gets it."""
    return [name for name in names if is_relevant or name in (address.chosen_controls() or ())]


def teacher_controls(settings: Settings) -> list[str]:
    kind = settings["teacher"]
    return ["teacher", *only_if(kind == "random", *RANDOM), *only_if(kind == "edited", *WEIGHTS)]


def edit_button(settings: Settings) -> None:
    """Copy a random teacher's parameters into the boxes. A preset's are there already."""
    has_boxes = address.chosen_controls() is None and not address.presenting()
    if settings["teacher"] == "random" and has_boxes:
        edited = as_edited(teacher_of(settings.values))
        st.button(
            "Edit this teacher", icon=":material/edit:", on_click=settings.update, kwargs=edited
        )


def penalty_controls(settings: Settings) -> list[str]:
    return ["penalty", *only_if(settings["penalty"] == FAMILY, "c", "alpha")]


def remarks(values: Values, fitted: range) -> Iterator[str]:
    """What a visitor may not expect of these settings, when k̂ is chosen among `fitted`."""
    written, k0 = teacher_of(values).k, experiment_of(values).teacher.k
    penalty = penalty_of(values)
    if k0 < written:
        yield f"The teacher is written with {written} units, but its function needs only k⁰ = {k0}."
    if k0 >= fitted.stop:
        yield f"M is below k⁰ = {k0}, so k̂ cannot reach it."
    elif k0 < fitted.start:
        yield "Set the fewest units to 0, or k̂ cannot reach k⁰."
    elif k0 == fitted.start and (penalty.alpha >= 1 or values.get("study")):
        yield f"No network is smaller than k⁰ = {k0}, so too heavy a penalty cannot show here."
    elif k0 == fitted[-1] and (
        core.check_penalty(penalty).verdict == "fails" or values.get("study")
    ):
        yield f"No network is larger than k⁰ = {k0}, so too light a penalty cannot show here."


@dataclass
class _Pause:
    """The study that the visitor has paused, and what it had given by then."""

    task: Task[Any] | None = None
    answer: Answer[Any] | None = None

    def set(self, task: Task[Any] | None, answer: Answer[Any]) -> None:
        self.task, self.answer = task, answer
        panels.touch()


def follow(task: Task[Item]) -> Answer[Item]:
    """`compute`, unless the visitor has paused this study."""
    pause = session().until_leaving(_Pause)
    return pause.answer if pause.answer and pause.task == task else compute(task)


def progress(task: Task[Any], done: int, total: int, caption: str) -> None:
    """A line that counts a study's samples, with a button to pause it and to go on."""
    pause, answer = session().until_leaving(_Pause), follow(task)
    is_paused = pause.task == task
    doing = "Paused at" if is_paused else "Fitting:"
    count = f"{total:,}" if done == total else f"{doing} {done:,} of {total:,}"
    with st.container(horizontal=True, vertical_alignment="center", key="study-status"):
        st.text(f"{count} samples. {caption}", width="stretch")
        if not answer.done:
            label, paused = ("Go on", None) if is_paused else ("Pause", task)
            st.button(label, "study-button", on_click=pause.set, args=(paused, answer))


def sample_count(batches: Sequence[core.Study]) -> int:
    return sum(len(batch.replicates) for batch in batches)


def download_sample(experiment: Experiment, n: int) -> None:
    def table() -> pd.DataFrame:
        x, y = experiment.sample(n)
        return pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(x.shape[1])]).assign(y=y)

    layout.download_csv(f"Download the sample of {n:,} points as CSV", "sample.csv", table)
