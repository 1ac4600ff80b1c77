"""Backpropagation: a whole training run, computed ahead and played in the browser."""

from contextlib import suppress
from typing import cast

import streamlit as st

import core
from ui.backprop.training import figures, visit
from ui.backprop.training.fit import Scene
from ui.backprop.training.job import Snapshot
from ui.backprop.training.settings import OWN, RESIZING, resized
from ui.backprop.training.settings import SETTINGS as settings
from ui.backprop.training.setup import Setup
from ui.jobs import player, position_of
from ui.kit import address
from ui.kit.board import board
from ui.kit.panels import main_panel, notice, panel, refusals
from ui.labs.backprop import widgets
from ui.labs.backprop.settings import PRIVATE
from ui.labs.backprop.settings import SETTINGS as STEPPER
from ui.site import layout, navigation, network_files, own_table
from ui.site.pages import script_of

INSPECT = ("Inspect the next step", "Open these weights and the next examples in “One step”")
FURTHER = ("Train further", "Add epochs, and play on from here")

layout.header(
    "Training", "Watch each hidden unit find a simple shape, and the output combine them.", settings
)


def act(action: str, position: int) -> None:
    with suppress(core.InputError):  # the main panel gives the reason
        run = visit.follow()
        if run.snapshots and action == "further":
            visit.go_further(run, position)
        elif run.snapshots:
            snapshot = run.at(position)
            values = run.setup.stepper_values(snapshot.mlp, snapshot.epoch)
            STEPPER.hand_over(values, private=PRIVATE if run.setup.table else ())
            st.session_state["training-inspect"] = True


def show_controls() -> None:
    is_own, is_drawn = settings["dataset"] == OWN, settings["dataset"] not in (OWN, "iris")
    for_classes = settings["dataset"] not in ("wave", "bumps")
    if is_own and (table := own_table.current()):
        for_classes = (table.task if settings["task"] == "auto" else settings["task"]) == "classes"
    settings.controls("dataset", *["task"] * is_own, "activation", "hidden")
    if address.offers("hidden"):
        widgets.actions(
            "resize",
            RESIZING,
            lambda action, _: settings.update(hidden=resized(settings["hidden"], action)),
        )
    settings.controls(
        *("rate", "batch_size", *["noise"] * is_drawn, "features", "show_test"),
        *["sharp"] * for_classes,
        folded=(
            *["n"] * is_drawn,
            *("test_share", "momentum", "weight_decay", *["loss"] * for_classes, "steepness"),
            *("epochs", "every", "seed"),
        ),
    )


@main_panel
def lab() -> None:
    if st.session_state.pop("training-inspect", False):
        st.switch_page(script_of("backprop"), query_params=address.mode_query())
    controls, picture = layout.controls_and_picture()
    with controls:
        show_controls()
    with picture, refusals():
        if settings["dataset"] == OWN and own_table.current() is None:
            navigation.link("your-data", "Bring a table")
        run = visit.follow()
        scene, snapshots = run.scene, run.snapshots
        with st.container(horizontal=True, vertical_alignment="center", key="training-player"):
            player(
                "training",
                "Epoch",
                lambda index: figures.frame(cast(Scene, scene), snapshots[index], index),
                ready=len(snapshots),
                total=run.total,
                run=run.key,
                fps=30,
                autoplay=run.setup.loaded is None or run.start > 0,
                start=run.start,
            )
            buttons = {"further": FURTHER} if visit.can_go_further(run) else {}
            widgets.actions("run", buttons | {"inspect": INSPECT}, act)
        with st.container(key="run-notices"):
            if run.setup.table and not run.diverged:
                st.text(f"From “Your data”: {run.setup.table.name}")
            if run.diverged:
                notice(run.diverged)
            elif run.epochs[-1] < run.setup.epochs:
                notice(
                    f"This run stops at epoch {run.epochs[-1]:,}, to share the server. "
                    "Larger batches or a smaller network allow more.",
                    "info",
                )
        if scene is None:
            board("training", status=run.status)
            return
        last = snapshots[-1].epoch if run.diverged else run.epochs[-1]
        look = settings["show_test"], settings["sharp"], address.presenting()
        board("training", *figures.views(scene, snapshots, last, *look), status=run.status)
        widgets.hover_text()


def show_results(setup: Setup, scene: Scene, now: Snapshot, snapshots: list[Snapshot]) -> None:
    curves = figures.history(scene, snapshots)
    with st.container(key="at-last-stop"):
        board("results", figures.results_table(scene, now))
        layout.reproduce(setup.code(now.epoch, bool(scene.classes)))
        with st.container(horizontal=True):
            layout.download_csv(
                "Download the data and predictions as CSV",
                # Streamlit tells large files apart by their names and a mere sample of their bytes.
                f"predictions-{setup.key[:8]}-epoch-{now.epoch}.csv",
                lambda: setup.problem().table(now.in_data_units),
            )
            layout.download_csv("Download the curves as CSV", "training.csv", lambda: curves)
            network_files.save_button(now.in_data_units)
    st.caption(
        f"All this is for epoch {now.epoch:,}, where the player last stopped. The network "
        "trains on inputs scaled to mean 0 and variance 1; the saved one takes raw rows."
    )


@panel
def take_away() -> None:
    layout.try_these(
        "training",
        {
            "The spiral": {"dataset": "spiral"},
            "No hidden layer, the right inputs": {"hidden": "", "features": "squares"},
            "Overfitting": {"n": 100, "noise": 0.4, "hidden": "16,16", "rate": 0.1, "show_test": 1},
            "Vanishing gradients": {"activation": "logistic", "hidden": "4,4,4,4,4,4"},
            "Divergence": {"dataset": "wave", "hidden": "", "rate": 2.2, "batch_size": 250},
        },
    )
    with suppress(core.InputError):  # the main panel gives the reason
        run = visit.follow()
        if run.scene is not None:
            show_results(run.setup, run.scene, run.at(position_of("training")), run.snapshots)
        network_files.load_button("training-network", core.MLP, visit.load)
        if run.setup.loaded is not None and st.button("Forget the loaded network"):
            visit.forget_loaded()
            st.rerun()


lab()
take_away()
