"""The diagram of a step, showing what has been computed up to one move."""

from functools import lru_cache

import numpy as np

from ...backprop import Step
from ..diagram import Diagram, Place, pick_name, text, weight_name
from ..numbers import significant
from ..views import Markup
from . import moves
from .moves import Move, moves_of

_ROOMY_PITCH = 44  # a cell, with its δ underneath
_MOST_EDGES = 400  # besides those of the current cell


def network(step: Step, move: Move, title: str) -> Markup:
    picture = _Picture(step, move)
    if len(picture.diagram.all_places) > _MOST_EDGES:
        title += " (only the larger weights are drawn, and the current cell's)"
    phases = "".join(
        f"<li{' aria-current=step' * (index == move.phase)}>{name}</li>"
        for index, name in enumerate(moves.PHASES)
    )
    svg = picture.diagram.svg("Network diagram", picture.edges(), picture.labels())
    return Markup("network", title, f'<ol class="phases">{phases}</ol>{svg}', True, span=8)


@lru_cache(maxsize=32)
def _diagram(shape: tuple[int, ...]) -> Diagram:
    return Diagram(shape, height=178, widest_pitch=66, margins=(1.7, 5.2))


def _short(value: float) -> str:
    """Three digits, in few enough characters for a cell."""
    if value == 0 or 0.01 <= abs(value) < 1000:
        return significant(value, 3)
    mantissa, exponent = f"{value:.1e}".split("e")
    return f"{mantissa}e{int(exponent)}".replace("-", "−")


class _Picture:
    def __init__(self, step: Step, move: Move) -> None:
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
        handles = "".join(
            diagram.handle(place, self.weights, f'data-pick="{pick_name(place)}"')
            for place in (self.lit if diagram.is_dense else drawn)
        )
        rest = f'<g class="{"dim" if self.lit else "calm"}">{diagram.strokes(self.weights, drawn)}'
        return f"{handles}{rest}</g>{diagram.strokes(self.weights, self.lit)}"

    def labels(self) -> str:
        labels = [self._cell(n, i) for n, count in enumerate(self.shape) for i in range(count)]
        for places in self.diagram.places:
            if len(places) > (9 if len(self.shape) < 5 else 4):
                places = [p for p in self.lit if p in places] if len(self.lit) < 8 else []
            labels += [self._weight(place, len(places)) for place in places]
        return "".join(labels)

    def _cell(self, column: int, index: int) -> str:
        step, layer, pitch = self.step, column - 1, self.diagram.pitches[column]
        is_output, is_roomy = column == len(self.shape) - 1, pitch >= _ROOMY_PITCH
        facts = {}
        if column == 0 or (moves.FORWARD, layer, index) in self.done:
            facts["y"] = step.states[column][index]
        if (moves.OUTPUT_DELTA if is_output else moves.HIDDEN_DELTA, layer, index) in self.done:
            facts["δ"] = step.deltas[layer][index]
        if is_output:
            facts["c"] = step.target[index]
        is_active = {moves.INPUT: column == 0, moves.ERROR: is_output}.get(
            self.move.phase, (layer, index) == self.move[1:3]
        )
        radius = min(1.45, pitch / (30 if is_roomy else 22))
        style = f"cell{' known' * ('y' in facts)}{' active' * is_active}"
        content = f'<circle r="{radius:.2f}em" class="{style}"/>'
        if "y" in facts and radius > 1.1:
            content += text(_short(facts["y"]))
        if "δ" in facts and is_roomy:
            content += text(f"δ {_short(facts['δ'])}", radius + 0.6, "strong")
        if is_output and pitch > 10:
            content += text(f"c = {_short(facts['c'])}", 0, "start", radius + 0.3)
        tip = "".join(f", {name} = {significant(value)}" for name, value in facts.items())
        return self.diagram.at_cell(
            column, index, content, f'data-tip="layer {column}, cell {index + 1}{tip}"'
        )

    def _weight(self, place: Place, labels_in_layer: int) -> str:
        (layer, cell, source), is_lit = place, place in self.lit
        shown = _short(self.weights[layer][cell, source])
        if self.move.phase == moves.GRADIENTS and is_lit:
            shown = f"∂ {_short(self.step.gradients[layer][cell, source])}"
        style = "strong" if is_lit else "muted" if self.lit else ""
        attributes = (
            f'data-pick="{pick_name(place)}" tabindex="0" role="button" '
            f'aria-label="{shown}: select {weight_name(place, self.shape)}"'
        )
        share = 0.5 if self.shape[layer + 1] == 1 else 0.3
        if self.move.phase == moves.HIDDEN_DELTA and is_lit and labels_in_layer == len(self.lit):
            share = 0.6  # these edges fan out from one cell
        is_level = self.diagram.ys[layer][source] == self.diagram.ys[layer + 1][cell]
        down = -1.9 if is_level and len(self.shape) > 5 else 0  # no room between the cells
        return self.diagram.along(place, share, text(shown, down, style), attributes)
