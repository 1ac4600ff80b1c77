"""The diagram of a step, showing what has been computed up to one move."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...backprop import Step, limits
from ..diagram import KEY, Diagram, Place, pick_name, text, weight_name
from ..numbers import significant
from ..views import Markup
from . import moves
from .moves import Move, moves_of

_ROOMY_PITCH = 44  # a cell, with its δ underneath
_MOST_EDGES = 400  # besides those of the current cell


class Marks(NamedTuple):
    """The selected weight, and what touching a number edits: the first weights, and one example."""

    selected: Place
    first_weights: Sequence[Array]
    example: int


def network(step: Step, move: Move, title: str, first: int, marks: Marks) -> Markup:
    """`first` is the player's frame for the step's first move."""
    picture, shape = _Picture(step, move, marks), step.mlp.shape
    if len(picture.diagram.all_places) > _MOST_EDGES:
        title += " (only the larger weights are drawn, and the current cell's)"
    phases = "".join(
        f'<button type="button" data-seek="{first + index}"'
        f"{' aria-current=step' * (phase == move.phase)}>{moves.PHASES[phase]}</button>"
        for phase, index in sorted(moves.phase_starts(shape).items())
    )
    sizes = dict.fromkeys(range(len(shape)), limits.PAGE_CELLS) | {0: limits.PAGE_INPUTS}
    svg = picture.diagram.svg("Network diagram", picture.edges(), picture.labels(), sizes)
    key = f'{KEY}<button type="button" data-pick="random">Random weights</button>'
    markup = f'<div class="phases">{phases}</div>{svg}<div class="legend">{key}</div>'
    return Markup("network", title, markup, is_figure=True, span=8)


@lru_cache(maxsize=32)
def _diagram(shape: tuple[int, ...]) -> Diagram:
    return Diagram(shape, height=180, widest_pitch=66, margins=(3, 5.2))


def _short(value: float) -> str:
    """Three digits, in few enough characters for a cell."""
    if value == 0 or 0.01 <= abs(value) < 1000:
        return significant(value, 3)
    mantissa, exponent = f"{value:.1e}".split("e")
    return f"{mantissa}e{int(exponent)}".replace("-", "−")


def _editable(setting: str, entry: str, name: str, value: float) -> str:
    """The attributes that `backprop-touch.js` reads."""
    return f'data-pick="{setting} {entry}" data-name="{name}" data-value="{value:.12g}"'


class _Picture:
    def __init__(self, step: Step, move: Move, marks: Marks) -> None:
        self.marks = marks
        self.again = moves.repeated(step) if move.phase == moves.NEW_ERROR else None
        self.step, self.move, self.shape = step, move, step.mlp.shape
        self.diagram, order = _diagram(self.shape), moves_of(self.shape)
        self.done = {made[:3] for made in order[: order.index(move) + 1]}
        self.weights = [layer.copy() for layer in step.mlp.weights]
        for phase, layer, cell in self.done:
            if phase == moves.UPDATE:
                self.weights[layer][cell] = step.updated.weights[layer][cell]
        phase, layer, cell, _ = move
        self.lit: list[Place] = []
        if phase == moves.HIDDEN_DELTA:
            self.lit = [(layer + 1, above, cell) for above in range(self.shape[layer + 2])]
        elif phase in (moves.FORWARD, moves.GRADIENTS, moves.UPDATE):
            self.lit = [(layer, cell, source) for source in range(self.shape[layer] + 1)]

    def edges(self) -> str:
        diagram, drawn = self.diagram, self.diagram.all_places
        if len(drawn) > _MOST_EDGES:
            drawn = [
                places[index]
                for places, w in zip(diagram.places, self.step.mlp.weights, strict=True)
                for index in np.argsort(-abs(w), axis=None)[: _MOST_EDGES // len(self.weights)]
            ]
        touchable = {self.marks.selected, *(self.lit if diagram.is_dense else drawn)}
        handles = "".join(
            diagram.handle(
                place,
                self.weights,
                self._editable_weight(place) + " data-selected" * (place == self.marks.selected),
            )
            for place in sorted(touchable)
        )
        rest = f'<g class="{"dim" if self.lit else "calm"}">{diagram.strokes(self.weights, drawn)}'
        return f"{handles}{rest}</g>{diagram.strokes(self.weights, self.lit)}"

    def labels(self) -> str:
        labels = [self._cell(n, i) for n, count in enumerate(self.shape) for i in range(count)]
        for places in self.diagram.places:
            if len(places) > (9 if len(self.shape) < 5 else 4):
                places = [p for p in self.lit if p in places] if len(self.lit) < 8 else []
            labels += [self._weight(place, len(places)) for place in places]
        if self.move.phase >= moves.ERROR:
            errors = " → ".join(_short(s.error) for s in (self.step, self.again) if s)
            labels.append(self.diagram.at_cell(-1, -1, text(f"E = {errors}", style="strong")))
        return "".join(labels)

    def _editable_weight(self, place: Place) -> str:
        name = f"Starting weight of {weight_name(place, self.shape)}"
        value = self.marks.first_weights[place[0]][place[1:]]
        return _editable("weights", pick_name(place), name, value)

    def _cell(self, column: int, index: int) -> str:
        step, layer, pitch = self.again or self.step, column - 1, self.diagram.pitches[column]
        is_output, is_roomy = column == len(self.shape) - 1, pitch >= _ROOMY_PITCH
        delta = moves.OUTPUT_DELTA if is_output else moves.HIDDEN_DELTA
        facts = {}
        if (moves.FORWARD, layer, index) in self.done:
            facts["s"] = step.sums[layer][index]
        if column == 0 or facts:
            facts["y"] = step.states[column][index]
        if (delta, layer, index) in self.done and self.move.phase != moves.NEW_ERROR:
            facts["δ"] = step.deltas[layer][index]
        is_active = (layer, index) == self.move[1:3]
        if self.move.layer < 0:  # the move concerns a whole layer
            is_active = column == 0 if self.move.phase == moves.INPUT else is_output
        radius = min(1.45, pitch / (30 if is_roomy else 22))
        style = f"cell{' known' * ('y' in facts)}{' active' * is_active}"
        content = f'<circle r="{radius:.2f}em" class="{style}"/>'
        if "y" in facts and radius > 1.1:
            content += text(_short(facts["y"]))
        if column == 0:
            content = self._given("x", "Input", index, facts["y"], content)
        if "δ" in facts and is_roomy:
            content += text(f"δ {_short(facts['δ'])}", radius + 0.6, "strong")
        if is_output:
            facts["c"] = step.target[index]
            label = text(f"c = {_short(facts['c'])}", 0, "start", radius + 0.3)
            content += self._given("target", "Target", index, facts["c"], label) * (pitch > 10)
        tip = "".join(f", {name} = {significant(value)}" for name, value in facts.items())
        return self.diagram.at_cell(
            column, index, content, f'data-tip="layer {column}, cell {index + 1}{tip}"'
        )

    def _given(self, setting: str, word: str, index: int, value: float, content: str) -> str:
        example = self.marks.example + 1
        name = f"{word} {index + 1} of example {example}"
        edit = _editable(setting, f"{example},{index + 1}", name, value)
        return f'<g {edit} tabindex="0" role="button" aria-label="{name}">{content}</g>'

    def _weight(self, place: Place, labels_in_layer: int) -> str:
        (layer, cell, source), is_lit = place, place in self.lit
        shown = _short(self.weights[layer][cell, source])
        if self.move.phase == moves.GRADIENTS and is_lit:
            shown = f"∂ {_short(self.step.gradients[layer][cell, source])}"
        style = "strong" if is_lit else "muted" if self.lit else ""
        attributes = (
            f'{self._editable_weight(place)} tabindex="0" role="button" '
            f'aria-label="{shown}: select {weight_name(place, self.shape)}"'
        )
        share = 0.5 if self.shape[layer + 1] == 1 else 0.3
        if self.move.phase == moves.HIDDEN_DELTA and is_lit and labels_in_layer == len(self.lit):
            share = 0.6  # these edges fan out from one cell
        is_level = self.diagram.ys[layer][source] == self.diagram.ys[layer + 1][cell]
        down = -1.9 if is_level and len(self.shape) > 5 else 0  # no room between the cells
        return self.diagram.along(place, share, text(shown, down, style), attributes)
