"""The parts of /training."""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import streamlit as st

import core
from core.backprop import limits
from core.backprop.descent import epoch_order
from core.plots.training import curves
from core.plots.training.fit import fit_chart, fit_traces
from core.plots.training.network import Cell, network_title, network_values, network_view
from core.plots.training.scene import Scene, Snapshot
from core.plots.views import Chart, Patch, View
from ui.compute.task import Answer
from ui.kit import address
from ui.kit.board import board
from ui.kit.compute import compute, so_far
from ui.kit.panels import main_panel, notice, panel
from ui.kit.player import Frame, player
from ui.kit.session import session
from ui.kit.settings import Values
from ui.kit.widget import Event, mount
from ui.labs.backprop import settings as stepper
from ui.labs.backprop.widgets import hover_text
from ui.labs.training import loading
from ui.labs.training.settings import (
    AS_IN_THE_NOTES,
    notes_rule,
    usual_rule,
    with_cells,
    with_layers,
)
from ui.labs.training.settings import SETTINGS as settings
from ui.labs.training.tasks import OWN, Part, Training
from ui.site import layout, navigation, network_files, own_table

_MORE_EPOCHS = 1000
_NUMBERS_TO_INSPECT = 200  # they travel in a link
_BUTTONS = {
    "fewer": ("− layer", "Remove the last hidden layer"),
    "more": ("+ layer", "Add a hidden layer"),
    "notes": ("As in the notes", "Sigmoid cells, squared error, one example at a time"),
    "further": ("Train further", "Add epochs, and play on from here"),
    "inspect": ("Inspect the next step", "Open these weights and the next examples in “One step”"),
}


@dataclass
class _Inspecting:
    is_asked: bool = False


class Run:
    """What has arrived of a run. `scene` is None until anything has."""

    def __init__(self, answer: Answer[Part]) -> None:
        self.scene = answer.items[0].scene if answer.items else None
        self.snapshots = [each for part in answer.items for each in part.snapshots]
        self.diverged = answer.items[-1].diverged if answer.items else ""

    def index(self, epoch: int) -> int:
        """That of the first snapshot from `epoch` on, or else of the last."""
        found = bisect_left(self.snapshots, epoch, key=lambda each: each.epoch)
        return min(found, len(self.snapshots) - 1)


@main_panel
def lab() -> None:
    controls, picture = layout.controls_and_picture()
    with controls:
        _show_controls()
    with picture:
        if settings["dataset"] == OWN and own_table.current() is None:
            navigation.link("your-data", "Bring a table")
        settings.follow_drags(lambda: _show_sketch() if settings.dragging else _show_run())
        hover_text()
        # `training.js` follows this link. `st.switch_page` would wipe the address that Back needs.
        with st.container(key="to-stepper"):
            navigation.link("backprop", "One step")


@panel
def take_away() -> None:
    with suppress(core.InputError):  # the main panel gives the reason
        training = loading.training_of(settings.values)
        run = Run(compute(training))
        if run.scene:
            _show_results(training, run.scene, run)
    with st.container(horizontal=True):
        network_files.load_button("training-network", core.MLP, _load)
        kept = loading.loaded()
        is_aside = not kept.is_used(settings.values)
        if kept.network and is_aside and st.button("Go back to the loaded network"):
            _load(kept.network.value)
            st.rerun()
        if kept.network and st.button("Forget the loaded network"):
            loading.forget()
            settings.update()
            st.rerun()


def views(
    scene: Scene, run: Sequence[Snapshot], index: int, last: int, values: Values
) -> list[View]:
    """The board at `run[index]`, with curves that are whole and go on to the epoch `last`."""
    now, is_large = run[index], address.presenting()
    height, low = (250, 115) if is_large else (345, 165)
    cell = _enlarged(now, values["cell"])
    return [
        fit_chart(scene, now, values["show_test"], values["sharp"], height),
        network_view(scene, now, cell, height * 2 // 3, address.offers("hidden")),
        replace(curves.error_chart(run, last, low), title=curves.error_title(now)),
        curves.gradient_chart(run, last, 150),
    ]


def frame(scene: Scene, now: Snapshot, index: int, cell: tuple[int, ...]) -> Frame:
    def first_points(curves: Sequence[float]) -> dict[int, int]:
        return dict.fromkeys(range(len(curves)), index + 1)

    values = network_values(scene, now, _enlarged(now, cell))
    patches = {
        "fit": Patch(fit_traces(scene, now), title=curves.score_title(scene, now)),
        "units": Patch(values=values, title=network_title(now)),
        "learning": Patch(upto=first_points(now.errors), title=curves.error_title(now)),
        "gradients": Patch(upto=first_points(now.gradient_sizes)),
    }
    return Frame(f"Epoch {now.epoch:,}", patches)


def stepper_values(training: Training, now: Snapshot) -> Values:
    """The settings of /backprop for these weights, with the examples that training takes next."""
    problem = training.problem()
    x, target = problem.train
    count = min(_NUMBERS_TO_INSPECT // (x.shape[1] + target.shape[1]), 10)
    rows = epoch_order(len(x), training.seed, now.epoch)[:count]
    return stepper.values_for(now.mlp) | {
        "x": stepper.to_rows(x[rows]),
        "target": stepper.to_rows(target[rows]),
        "rate": training.rate,
        "loss": training.rule(bool(problem.data.classes))["loss"],
    }


def _show_controls() -> None:
    is_own, is_drawn = settings["dataset"] == OWN, settings["dataset"] not in (OWN, "iris")
    for_classes = settings["dataset"] not in ("wave", "bumps")
    if is_own and (table := own_table.current()):
        for_classes = (table.task if settings["task"] == "auto" else settings["task"]) == "classes"
    settings.controls("rate", *["noise"] * is_drawn, "dataset", *["task"] * is_own, "activation")
    actions = ["fewer", "more"] * settings.offers("hidden")
    _show_buttons("network", actions + ["notes"] * settings.offers("activation"))
    settings.controls(
        folded=(
            *("hidden", "batch_size", "features", "show_test", *["sharp"] * for_classes),
            *(*["n"] * is_drawn, "test_share", "momentum", "weight_decay"),
            *(*["loss"] * for_classes, "steepness", "epochs", "every", "seed"),
        ),
    )


def _show_buttons(key: str, actions: Sequence[str]) -> None:
    """A Streamlit button would not do: the server is not told the epoch while frames play."""
    buttons = [(action, *_BUTTONS[action]) for action in actions]
    leaves = "inspect" in actions and session().until_leaving(_Inspecting).is_asked
    props = {"buttons": buttons, "pressed": {"notes": _follows_notes()}, "leaves": leaves}
    mount("training", key, props, _act)


def _show_run() -> None:
    training, values = loading.training_of(settings.values), settings.values
    answer = compute(training)
    run, planned = Run(answer), training.frame_epochs()
    epochs = [each.epoch for each in run.snapshots] if answer.done else planned
    position = min(bisect_left(epochs, values["epoch"]), len(epochs) - 1)
    if run.scene and not values["play"]:  # the picture advances to its place as the run does
        position = run.index(values["epoch"])

    def frame_at(index: int) -> Frame:
        assert run.scene
        return frame(run.scene, run.snapshots[index], index, values["cell"])

    with st.container(horizontal=True, vertical_alignment="center", key="training-player"):
        player(
            "training",
            "Epoch",
            frame_at,
            ready=len(run.snapshots),
            total=len(epochs),
            run=answer.key,
            look=str(values["cell"]),
            position=position,
            on_stop=lambda index: settings.update(epoch=epochs[index]),
            fps=30,
            autoplay=values["play"],
        )
        can_go_on = not run.diverged and training.epochs == planned[-1] < limits.PAGE_EPOCHS.high
        _show_buttons("run", ["further"] * can_go_on + ["inspect"])
    with st.container(key="run-notices"):
        _show_notices(training, run, planned[-1])
    shown = []
    if run.scene and position < len(run.snapshots):
        shown = views(run.scene, run.snapshots, position, epochs[-1], values)
    status = "" if answer.done else f"Training… {len(run.snapshots) / len(epochs):.0%}"
    board("training", *shown, status=status, on_pick=_pick)


def _show_sketch() -> None:
    """During a drag: the epoch at which the player stands, or the last if it was playing."""
    training, before = map(loading.training_of, (settings.values, settings.at_rest))
    rest, last = Run(so_far(before)), before.frame_epochs()[-1]
    epoch = last if settings["play"] else min(settings["epoch"], last)
    answer = compute(training.sketch(epoch, rest.scene.plane.limits if rest.scene else None))
    run = Run(answer)
    if not run.scene:
        return
    shown = views(run.scene, run.snapshots, -1, last, settings.values)
    if rest.scene:  # its axes hold still
        still = views(rest.scene, rest.snapshots, -1, last, settings.values)
        shown = [
            replace(view, layout=old.layout)
            if isinstance(view, Chart) and isinstance(old, Chart)
            else view
            for view, old in zip(shown, still, strict=True)
        ]
    reached = run.snapshots[-1].epoch
    status = f"Diverged in epoch {reached + 1:,}" if run.diverged else f"At epoch {reached:,}"
    board("training", *shown, status=status)


def _show_notices(training: Training, run: Run, last: int) -> None:
    kept = loading.loaded().network
    if training.loaded:
        about = core.describe_network(training.loaded.value)
        notice(f"This run starts from the loaded network. {about}", "info")
    elif kept:
        notice(
            "The loaded network is set aside: the data or the network's settings changed.", "info"
        )
    if training.table:
        st.text(f"From “Your data”: {training.table.value.name}")
    if run.diverged:
        notice(run.diverged)
    elif last < training.epochs:
        advice = "Larger batches or a smaller network allow more."
        notice(f"This run stops at epoch {last:,}, to share the server. {advice}", "info")


def _show_results(training: Training, scene: Scene, run: Run) -> None:
    now = run.snapshots[run.index(settings["epoch"])]
    with st.container(key="at-last-stop"):
        board("results", curves.results_table(scene, now))
        layout.reproduce(training.code(now.epoch, bool(scene.classes)))
        with st.container(horizontal=True):
            layout.download_csv(
                "Download the data and predictions as CSV",
                # Streamlit tells large files apart by their names and a mere sample of their bytes.
                f"predictions-{so_far(training).key[:8]}-epoch-{now.epoch}.csv",
                lambda: training.problem().table(now.mlp),
            )
            label = "Download the curves as CSV"
            layout.download_csv(label, "training.csv", lambda: curves.history(scene, run.snapshots))
            network_files.save_button(now.mlp.in_data_units())
    st.caption(
        f"All this is for epoch {now.epoch:,}, where the player last stopped. The network "
        "trains on inputs scaled to mean 0 and variance 1; the saved one takes raw rows."
    )


def _enlarged(now: Snapshot, cell: tuple[int, ...]) -> Cell | None:
    shape = now.first.shape
    is_there = cell and cell[0] < len(shape) and 1 <= cell[1] <= shape[cell[0]]
    return (cell[0], cell[1]) if is_there else None


def _follows_notes() -> bool:
    return all(settings[name] == value for name, value in AS_IN_THE_NOTES.items())


def _load(mlp: core.MLP) -> None:
    settings.apply_preset(loading.load(mlp, settings.values))


def _pick(event: Event) -> None:
    match str(event.get("pick")).split():
        case ["cell", *place]:
            settings.edit({"edits": {"cell": "".join(place)}})
        case ["resize", layer, change]:
            settings.update(**with_cells(settings.values, int(layer), int(change)))


def _act(event: Event) -> None:
    epoch = int(min(max(event["epoch"], 0), limits.PAGE_EPOCHS.high))
    match event["action"]:
        case "fewer" | "more" as action:
            settings.update(**with_layers(settings.values, 1 if action == "more" else -1))
        case "notes":
            rule = usual_rule if _follows_notes() else notes_rule
            settings.apply_preset(rule(settings["dataset"]) | {"epoch": 0, "play": True})
        case "further":
            more = min(settings["epochs"], _MORE_EPOCHS)
            epochs = int(min(settings["epochs"] + more, limits.PAGE_EPOCHS.high))
            settings.update(epochs=epochs, epoch=epoch, play=True)
        case "inspect":
            with suppress(core.InputError):  # the panel gives the reason
                _inspect(loading.training_of(settings.values), epoch)


def _inspect(training: Training, epoch: int) -> None:
    run = Run(so_far(training))
    if run.snapshots:
        settings.update(epoch=epoch)  # for Back
        values = stepper_values(training, run.snapshots[run.index(epoch)])
        stepper.SETTINGS.hand_over(values, private=stepper.PRIVATE if training.table else ())
        session().until_leaving(_Inspecting).is_asked = True
