"""One visitor's walk: following its job, and preparing more steps as the last one is reached."""

from dataclasses import dataclass
from typing import cast

import streamlit as st

import core
from ui import jobs
from ui.backprop import fields
from ui.backprop.opening import queue_status, with_opening
from ui.backprop.stepper.frames import frames_job
from ui.backprop.stepper.settings import SETTINGS, values_for
from ui.backprop.stepper.walk import Outline, Walk, moves_of
from ui.kit.player import Frame, position_of


@dataclass(frozen=True)
class Visit:
    """What has been computed so far, of `total` frames."""

    walk: Walk
    outline: Outline
    frames: list[Frame]
    total: int
    status: str


def run_name() -> str:
    """A link starts a new walk. Most edits keep the place, to show their effect on one move."""
    return f"{SETTINGS.openings} {SETTINGS.at_rest['preset']} {SETTINGS.at_rest['shape']}"


def follow() -> Visit:
    walk = Walk.of(SETTINGS.at_rest)
    length = _length(walk)
    is_own = SETTINGS.at_rest["preset"] == "own"  # from the visitor's file or table
    progress = jobs.follow("backprop", frames_job, walk, length, private=is_own)
    # The outline, and the frames up to the one on screen.
    items = with_opening(progress, frames_job(walk, length), position_of("backprop") + 2)
    outline, frames = cast(Outline, items[0]), cast(list[Frame], items[1:])
    total = len(frames) if progress.done else length * len(moves_of(walk.mlp.shape))
    return Visit(walk, outline, frames, total, queue_status(progress))


def step_number(walk: Walk, outline: Outline) -> int:
    """The step in which the player last stopped, counted from 0."""
    return min(position_of("backprop") // len(moves_of(walk.mlp.shape)), len(outline.steps) - 1)


def extend(position: int) -> None:
    walk = Walk.of(SETTINGS.at_rest)
    if position >= (_length(walk) - 1) * len(moves_of(walk.mlp.shape)):
        st.session_state["backprop-length"] = run_name(), 2 * _length(walk)


def load(mlp: core.MLP) -> None:
    """Show `mlp`, or raise an `InputError` and change nothing."""
    fields.check_size(mlp)
    values = values_for(mlp)
    keeps_loss = all(values[name] == SETTINGS[name] for name in ("activation", "output_activation"))
    SETTINGS.update(**values, loss=SETTINGS["loss"] if keeps_loss else "squared")


def _length(walk: Walk) -> int:
    run, wanted = st.session_state.get("backprop-length", ("", 0))
    if run != run_name():
        st.session_state.pop("backprop-length", None)
        wanted = walk.first_length
    return int(min(wanted, walk.most_steps))
