"""The parts of /backprop."""

import random
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import core
from core.plots.diagram import Place, weight_name
from core.plots.stepper import charts, formulas, moves
from core.plots.stepper.derivation import derivation
from core.plots.stepper.network import Marks, network
from core.plots.views import Markup, Patch, View
from ui.compute.task import Private
from ui.kit import address
from ui.kit.board import board
from ui.kit.compute import compute, so_far
from ui.kit.panels import main_panel, notice, panel
from ui.kit.player import Frame, player
from ui.kit.session import session
from ui.kit.settings import Values
from ui.kit.widget import Event, mount
from ui.labs.backprop import fields, widgets
from ui.labs.backprop.settings import (
    MOST_STEPS,
    PRIVATE,
    random_layers,
    to_layers,
    to_rows,
    values_for,
    walk_of,
)
from ui.labs.backprop.settings import SETTINGS as settings
from ui.labs.backprop.tasks import Outline, Walk
from ui.site import layout, network_files

_MAZUR = (
    "The thresholds are held, as Mazur's are. After one step he prints E = 0.291027924, where we "
    "find 0.291027774. His figure is what results if the hidden δ are taken from output weights "
    "that have already been updated; the rule computes every δ first."
)


@dataclass
class _Visitor:
    owner: Private[None] = field(default_factory=lambda: Private(None))
    problem: str = ""  # with the number last typed on the diagram


def frames(
    walk: Walk, outline: Outline, selected: Place, digits: int, remark: str = ""
) -> Callable[[int], Frame]:
    """The player's frames. `remark` is made as the first step begins and ends."""
    shape, count = walk.mlp.shape, len(walk.x)
    order, answer_at = moves.moves_of(shape), moves.phase_starts(shape)[moves.GRADIENTS]

    @cache
    def blame(number: int) -> Markup:
        return formulas.blame_chain(core.Blame(outline.steps[number], *selected), number, digits)

    def frame(position: int) -> Frame:
        number, index = divmod(position, len(order))
        step, move, first = outline.steps[number], order[index], position - index
        title = f"Step {number + 1}: example {number % count + 1} of {count}"
        marks = Marks(selected, walk.mlp.weights, number % count)
        question = formulas.blame_question(weight_name(selected, shape), first + answer_at)
        known = [move.phase >= moves.ERROR, 1 + (move.phase == moves.NEW_ERROR)]
        formula = formulas.explanation(step, move, digits, walk.train_thresholds)
        views: dict[str, View | Patch] = {
            "network": network(step, move, title, first, marks),
            "formula": replace(formula, note=remark * (position in (0, len(order) - 1))),
            "blame": question if index < answer_at else blame(number),
            "errors": Patch(upto={trace: number + more for trace, more in enumerate(known)}),
        }
        return Frame(f"Step {number + 1} · {moves.PHASES[move.phase]}", views)

    return frame


@main_panel
def lab() -> None:
    controls, picture = layout.controls_and_picture()
    with controls:
        settings.controls(
            *("preset", "activation", "rate"),
            folded=(
                *("shape", "x", "target", "weights", "weight", "output_activation", "loss"),
                *("steepness", "train_thresholds", "digits"),
            ),
        )
    # The network and the sigmoid share k: in a panel of its own, either would lag behind the other.
    sigmoid = None if address.presenting() else _theory()
    with picture:
        settings.follow_drags(lambda: _draw(sigmoid))
        offered = [name for name in ("weights", "x", "target") if settings.offers(name)]
        props = {"offered": offered, "problem": session().own(_Visitor).problem}
        mount("backprop-touch", "page", props, _on_touch)
        widgets.hover_text()


def _theory() -> DeltaGenerator:
    """The sections under the stepper. It returns the place for the sigmoid's charts."""
    st.header("Why the rule is true", anchor=False)
    board("derivation", derivation())
    st.header("From the sigmoid to the Heaviside step", anchor=False)
    controls, picture = st.container(key="sigmoid").columns([1, 3.6], gap="medium")
    with controls:
        st.caption(
            "The step has no slope, so it is smoothed. Raise k: the sigmoid nears the step again, "
            "and the gradient vanishes unless a sum is close to 0. Sigmoid cells above use this k."
        )
        settings.controls("steepness")
    return picture


def _draw(sigmoid: DeltaGenerator | None) -> None:
    walk, selected, digits = _walk(settings.values), settings.selected, settings["digits"]
    answer, order = compute(walk), moves.moves_of(walk.mlp.shape)
    outline = answer.last or Outline([], [])
    remark = _MAZUR * (settings["preset"] == "mazur" and not walk.train_thresholds)
    frame, ready = frames(walk, outline, selected, digits, remark), len(outline.steps) * len(order)

    def on_stop(position: int) -> None:
        is_last = position // len(order) + 1 >= walk.steps
        settings.update(move=position, steps=min(walk.steps * (1 + is_last), MOST_STEPS))

    player(
        "backprop",
        "Move",
        frame,
        ready=ready,
        total=ready or walk.steps * len(order),
        run=answer.key,
        look=f"{selected} {digits} {bool(remark)}",
        position=settings["move"],
        on_stop=on_stop,
        fps=1,
        strides=moves.STRIDES,
        levels=[move.level for move in order],
        lead=20,  # most of a walk is never looked at
    )
    if not ready:
        return board("backprop", status=answer.status("Computing"), on_pick=_on_pick)
    position = min(settings["move"], ready - 1)
    number = position // len(order)
    step, shown = outline.steps[number], frame(position).views.values()
    diagram, formula, blame = (view for view in shown if isinstance(view, View))
    resting = (so_far(_walk(settings.at_rest)).last or outline).steps[: number + 1][-1]
    along = charts.error_along(core.Blame(step, *selected), core.Blame(resting, *selected))
    curve = charts.error_curve(outline.steps, outline.mean_errors)
    board("backprop", diagram, along, formula, curve, blame, on_pick=_on_pick)
    _show_notices(walk, outline)
    if sigmoid:
        with sigmoid:
            stairs = charts.staircase(step, selected)
            board("sigmoid", stairs, *charts.sigmoid_charts(walk.steepness))


def _show_notices(walk: Walk, outline: Outline) -> None:
    shape = walk.mlp.shape
    if [np.shape(walk.x), np.shape(walk.target)] != [rows.shape for rows in walk.examples]:
        notice(
            f"Each example needs {shape[0]} in x and {shape[-1]} in c, with spaces between them: "
            "missing numbers count as 0, and extra ones are left out."
        )
    if settings["shape"] != shape:  # only a link can do this, and the next
        notice("The shape was left out: the weights given have another.")
    if settings["weight"] != tuple(index + 1 for index in settings.selected):
        notice("The link selects a weight that this network lacks. The nearest one is shown.")
    if outline.has_diverged:
        reason = "each step overshoots further than the last. Lower the rate."
        notice(f"Diverged at step {len(outline.steps)}: {reason}")
    if settings["move"] // len(moves.moves_of(shape)) + 1 >= MOST_STEPS:
        notice("This is the last step shown here: “Training” goes on.", "info")
    if settings["preparation"]:
        notice(core.describe_network(_prepared(walk.mlp)), "info")


@panel
def take_away() -> None:
    layout.try_these(
        "backprop",
        {
            "Mazur's example": {"preset": "mazur"},
            "Too large a rate": {"preset": "widrow_hoff", "rate": 0.7},
            "Gradients that vanish": {"preset": "vanishing"},
            "The same chain with tanh": {"preset": "vanishing", "activation": "tanh"},
        },
    )
    with suppress(core.InputError):  # the main panel gives the reason
        walk = _walk(settings.values)
        if outline := compute(walk).last:
            number = settings["move"] // len(moves.moves_of(walk.mlp.shape))
            _show_step(walk, outline.steps[: number + 1])
    network_files.load_button("backprop-network", core.MLP, _load)


def _show_step(walk: Walk, steps: list[core.Step]) -> None:
    number, digits = len(steps) - 1, settings["digits"]
    with st.container(key="at-last-stop"):
        with st.expander(f"Every number of step {number + 1}", key="every-number"):
            cells = charts.cells_table(steps[-1], number, digits)
            board(
                "tables", cells, charts.weights_table(steps[-1], number, settings.selected, digits)
            )
        layout.reproduce(walk.code(number))
        with st.container(horizontal=True):
            label = "Download the steps so far as CSV"
            layout.download_csv(label, "steps.csv", lambda: charts.steps_table(steps))
            saved = _prepared(steps[-1].updated)
            with suppress(core.InputError):  # if its scaling cannot be folded, the file holds it
                saved = saved.in_data_units()
            network_files.save_button(saved)
    st.caption(f"The network is saved as it stands after step {number + 1}.")


def _walk(values: Values) -> Walk:
    owner = session().own(_Visitor).owner if settings.private else None
    return replace(walk_of(values), owner=owner)


def _prepared(mlp: core.MLP) -> core.MLP:
    """`mlp`, knowing the columns and units of the data that it came with."""
    return replace(mlp, preparation=settings["preparation"])


def _on_touch(event: Event) -> None:
    visitor = session().own(_Visitor)
    visitor.problem = ""
    for name in event["edits"].keys() & settings.fields.keys():
        try:
            settings.update(**settings.changes_for(name, event["edits"][name]))
        except core.InputError as error:
            visitor.problem = f"The value {error}."


def _on_pick(event: Event) -> None:
    match event["pick"].split():
        case ["weights", place]:
            settings.update(weight=settings.fields["weight"].parse(place))
        case ["random"]:
            weights = random_layers(settings["shape"], random.getrandbits(32))
            settings.update(**settings.edited(weights=weights))
        case ["resize", layer, change]:
            with suppress(core.InputError):  # past the limits: a second click before the redraw
                _resize(int(layer), int(change))


def _resize(layer: int, change: int) -> None:
    walk = walk_of(settings.values)
    mlp = replace(walk.mlp, output_activation="linear")  # a softmax may be left with one cell
    mlp = mlp.resized(layer, mlp.shape[layer] + change)
    fields.check_shape(mlp.shape)
    # The new weights are rounded, to be read and typed as easily as the others.
    old = np.concatenate(walk.mlp.weights, axis=None)
    weights = to_layers([np.where(np.isin(w, old), w, w.round(2)) for w in mlp.weights])
    x, target = map(to_rows, replace(walk, weights=weights, output_activation="linear").examples)
    settings.update(**settings.edited(weights=weights, x=x, target=target))


def _load(mlp: core.MLP) -> None:
    """Show `mlp`, which then takes the data's own units, or raise an `InputError`."""
    with suppress(core.InputError):
        mlp = mlp.in_data_units()
    fields.check_size(mlp)
    values = values_for(mlp) | {"move": 0, "train_thresholds": True}
    if any(values[name] != settings[name] for name in ("activation", "output_activation")):
        values["loss"] = "squared"
    is_private = settings.private or (mlp.preparation and not mlp.preparation.built_in)
    settings.hand_over(settings.values | values, PRIVATE if is_private else ())
    settings.update()
