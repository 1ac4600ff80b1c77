"""The parts of /backprop."""

import random
from dataclasses import replace

import joblib
import numpy as np
import streamlit as st

import core
from core.plots.diagram import Place
from core.plots.stepper import charts
from core.plots.stepper.formulas import blame_chain, explanation
from core.plots.stepper.moves import ERROR, PHASES, STRIDES, moves_of
from core.plots.stepper.network import network
from core.plots.views import Markup, Patch, View
from ui.jobs import player, position_of
from ui.kit.board import board
from ui.kit.panels import notice
from ui.kit.player import Frame
from ui.kit.widget import Event
from ui.labs.backprop import fields, widgets
from ui.labs.backprop.settings import MOST_STEPS, random_layers, values_for
from ui.labs.backprop.settings import SETTINGS as settings
from ui.labs.backprop.tasks import Outline, Walk
from ui.site import layout, network_files


def frame(walk: Walk, outline: Outline, digits: int, position: int) -> Frame:
    moves = moves_of(walk.mlp.shape)
    number, move = position // len(moves), moves[position % len(moves)]
    step, count = outline.steps[number], len(walk.x)
    title = f"Step {number + 1}: example {number % count + 1} of {count}"
    views: dict[str, View | Patch] = {
        "network": network(step, move, title),
        "formula": explanation(step, move, digits, walk.train_thresholds),
        "errors": Patch(upto={0: number + (move.phase >= ERROR), 1: number + 1}),
    }
    return Frame(f"Step {number + 1} · {PHASES[move.phase]}", views)


def show_walk() -> None:
    walk, digits = Walk.of(settings.at_rest), settings["digits"]
    outline, length = next(walk.run()), len(moves_of(walk.mlp.shape))

    def extend(position: int) -> None:
        if position // length + 1 >= walk.steps:
            settings.update(steps=min(2 * walk.steps, MOST_STEPS))

    player(
        "backprop",
        "Move",
        lambda position: frame(walk, outline, digits, position),
        ready=len(outline.steps) * length,
        # Most edits keep the place, to show their effect on one move.
        run=f"{settings.openings} {settings['preset']} {settings['shape']}",
        look=joblib.hash((walk, digits)),
        fps=1,
        strides=STRIDES,
        lead=30,  # most of a walk is never looked at, and each change of a setting redraws it all
        on_stop=extend,
    )
    number = _step_number(outline)
    with st.container(key="run-notices"):
        _show_notices(walk, outline, number)
    step, place = outline.steps[number], _selected(walk.mlp)
    blame = core.Blame(step, *place)
    dragged = replace(step.mlp, steepness=settings["steepness"])
    live = core.Blame(replace(walk, rate=settings["rate"]).step(dragged, number), *place)
    board(
        "backprop",
        Markup("network", "", "", is_figure=True, span=8),
        charts.error_along(live, blame),
        Markup("formula", "", "", span=8),
        charts.error_curve(outline.steps, outline.mean_errors),
        blame_chain(blame, number, digits),
        on_pick=_select,
    )
    widgets.hover_text()


def show_sigmoid() -> None:
    st.header("From the sigmoid to the Heaviside step", anchor=False)
    controls, picture = st.container(key="sigmoid").columns([1, 3.6], gap="medium")
    with controls:
        settings.controls("steepness")
        st.caption(
            "The step has no slope to descend, so it is smoothed. As k grows the sigmoid nears it "
            "again, and only sums close to 0 still pass a gradient. The sigmoid cells above use "
            "this k too."
        )
    with picture:
        board("sigmoid", *charts.sigmoid_charts(settings["steepness"]))


def show_step() -> None:
    walk = Walk.of(settings.at_rest)
    outline = next(walk.run())
    number = _step_number(outline)
    steps = outline.steps[: number + 1]
    with st.container(key="at-last-stop"):
        table = charts.weights_table(steps[-1], number, _selected(walk.mlp), settings["digits"])
        board("weights", table)
        layout.reproduce(walk.code(number))
        with st.container(horizontal=True):
            label = "Download the steps so far as CSV"
            layout.download_csv(label, "steps.csv", lambda: charts.steps_table(steps))
            network_files.save_button(steps[-1].updated)
    st.caption(f"The network is saved as it stands after step {number + 1}.")


def draw_weights() -> None:
    settings.update(weights=random_layers(settings["shape"], random.getrandbits(32)))


def load(mlp: core.MLP) -> None:
    """Show `mlp`, or raise an `InputError` and change nothing."""
    fields.check_size(mlp)
    values = values_for(mlp)
    keeps_loss = all(values[name] == settings[name] for name in ("activation", "output_activation"))
    settings.update(**values, loss=settings["loss"] if keeps_loss else "squared")


def _show_notices(walk: Walk, outline: Outline, number: int) -> None:
    shape = walk.mlp.shape
    if [np.shape(walk.x), np.shape(walk.target)] != [rows.shape for rows in walk.examples]:
        notice(
            f"Each example needs {shape[0]} in x and {shape[-1]} in c: "
            "missing numbers count as 0, and extra ones are left out."
        )
    if settings["shape"] != shape:  # only a link can do this
        notice("The shape was left out: the weights given have another.")
    if outline.has_diverged:
        reason = "each step overshoots further than the last. Lower the rate."
        notice(f"Diverged at step {len(outline.steps)}: {reason}")
    if number + 1 == MOST_STEPS:
        notice("This is the last step shown here: “Training” goes on.", "info")


def _step_number(outline: Outline) -> int:
    """The step in which the player last stopped, counted from 0."""
    length = len(moves_of(outline.steps[0].mlp.shape))
    return min(position_of("backprop") // length, len(outline.steps) - 1)


def _selected(mlp: core.MLP) -> Place:
    """The selected weight, or the nearest one that this network has."""
    layer = min(settings["weight"][0], len(mlp.weights)) - 1
    cell, source = np.minimum(settings["weight"][1:], mlp.weights[layer].shape) - 1
    return layer, int(cell), int(source)


def _select(event: Event) -> None:
    settings.update(weight=settings.fields["weight"].parse(event["pick"]))
