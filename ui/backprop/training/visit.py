"""One visitor's run: following its job, going on with it, and starting from a loaded network."""

import bisect
from dataclasses import dataclass, replace

import streamlit as st

import core
from core.backprop import limits
from ui import jobs
from ui.backprop.opening import queue_status, with_opening
from ui.backprop.training.fit import Scene
from ui.backprop.training.job import Snapshot, training_job
from ui.backprop.training.settings import SETTINGS
from ui.backprop.training.setup import Setup
from ui.kit.settings import Values
from ui.labs.backprop import fields
from ui.site import own_table

_LONG_SECONDS = 4
_MORE_EPOCHS = 1000


@dataclass(frozen=True)
class Visit:
    """What has been computed so far. The player begins at frame `start`."""

    setup: Setup
    key: str
    epochs: list[int]
    scene: Scene | None
    snapshots: list[Snapshot]
    diverged: str
    done: bool
    status: str
    start: int

    @property
    def total(self) -> int:
        return len(self.snapshots if self.done else self.epochs)

    def at(self, position: int) -> Snapshot:
        return self.snapshots[min(position, len(self.snapshots) - 1)]


@dataclass
class _Further:
    """After "Train further": the longer run's key, the epoch on screen, and what is known."""

    key: str
    epoch: int
    known: list[Snapshot]


def current_setup() -> Setup:
    """A loaded network is kept for as long as the settings describe it."""
    setup = Setup.of(SETTINGS.at_rest, own_table.current())
    loaded, described = st.session_state.get("training-loaded", (None, None))
    if described != _description(setup):
        forget_loaded()
        return setup
    return replace(setup, loaded=loaded)


def follow() -> Visit:
    setup = current_setup()
    key, epochs = setup.key, setup.frame_epochs()
    further = st.session_state.get("training-further")
    if further is None or further.key != key:
        further = st.session_state["training-further"] = _Further(key, 0, [])
    progress = jobs.follow(
        "training",
        training_job,
        setup,
        further.known,
        key=key,
        private=setup.is_private,
        long=epochs[-1] * setup.seconds_per_epoch() > _LONG_SECONDS,
    )
    items = progress.items
    if progress.done:
        further.known = []
    elif setup.table is None and not further.epoch:  # a table may be too large to prepare here
        items = with_opening(progress, training_job(setup), wanted=1)
    return Visit(
        setup,
        key,
        epochs,
        scene=items[0].scene if items else None,
        snapshots=[item.snapshot for item in items if item.snapshot],
        diverged=items[-1].diverged if items else "",
        done=progress.done,
        status=queue_status(progress) if items else progress.status("Training"),
        start=bisect.bisect_left(epochs, further.epoch),
    )


def can_go_further(visit: Visit) -> bool:
    at_limit = visit.epochs[-1] < visit.setup.epochs or visit.epochs[-1] == limits.PAGE_EPOCHS.high
    return not (visit.diverged or at_limit)


def go_further(visit: Visit, position: int) -> None:
    epochs = visit.setup.epochs
    SETTINGS.update(epochs=min(epochs + min(epochs, _MORE_EPOCHS), int(limits.PAGE_EPOCHS.high)))
    further = _Further(current_setup().key, visit.at(position).epoch, visit.snapshots)
    st.session_state["training-further"] = further


def load(mlp: core.MLP) -> None:
    """Start from `mlp`, or raise an `InputError` and change nothing."""
    fields.check_size(mlp)
    setup = Setup.of(SETTINGS.at_rest, own_table.current())
    changes: Values = {
        "hidden": mlp.shape[1:-1],
        "activation": mlp.activation,
        "steepness": mlp.steepness,
        "features": setup.features_of(mlp),
    }
    setup = Setup.of(SETTINGS.at_rest | changes, own_table.current())
    setup.problem().from_data_units(mlp)
    SETTINGS.update(**changes)
    st.session_state["training-loaded"] = mlp, _description(setup)


def forget_loaded() -> None:
    st.session_state.pop("training-loaded", None)


def _description(setup: Setup) -> tuple[object, ...]:
    data = setup.dataset, setup.table and setup.table.key, setup.task, setup.features
    return *data, setup.hidden, setup.activation, setup.steepness
