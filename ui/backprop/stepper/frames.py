"""The stepper's frames: the diagram lit up to a move, and that move's formulas."""

from collections.abc import Iterator
from heapq import nlargest

import core
from core.plots.numbers import significant
from core.plots.views import Markup, Patch
from ui.backprop.diagram import Diagram, Place, text, weight_name
from ui.backprop.stepper import walk as w
from ui.backprop.stepper.formulas import Formulas
from ui.backprop.stepper.walk import Move, Outline, Walk
from ui.kit.player import Frame

_ROOMY_PITCH = 44  # a cell, with its δ underneath
_MOST_EDGES = 400  # besides those of the current cell


def pick_name(place: Place) -> str:
    return ",".join(str(index + 1) for index in place)


def frames_job(walk: Walk, length: int) -> Iterator[Outline | Frame]:
    """The outline, then a frame for each move of each step."""
    outline = walk.outline(length)
    yield outline
    for number, step in enumerate(outline.steps):
        yield from step_frames(walk, step, number)


def step_frames(walk: Walk, step: core.Step, number: int) -> Iterator[Frame]:
    picture, formulas = _Picture(step), Formulas(step, walk.digits, walk.train_thresholds)
    for move in w.moves_of(step.mlp.shape):
        sentence, general, worked = formulas.explain(move)
        maths = (
            f'<div class="maths move{" many" * (len(worked) > 4)}" tabindex="0" role="group" '
            'aria-label="Formulas">'
            f'<div class="general">{"".join(general)}</div>{"".join(worked)}</div>'
        )
        example = f"Step {number + 1}: example {number % len(walk.x) + 1} of {len(walk.x)}"
        if len(picture.drawn) < len(picture.diagram.all_places):
            example += " (only the larger weights are drawn, and the current cell's)"
        views: dict[str, Markup | Patch] = {
            "network": Markup("network", example, picture.after(move), True, span=8),
            "formula": Markup("formula", sentence, maths, span=8),
            "errors": Patch(upto={0: number + (move.phase >= w.ERROR), 1: number + 1}),
        }
        yield Frame(f"Step {number + 1} · {w.PHASES[move.phase]}", views, move.level)


def _short(value: float) -> str:
    """Three digits, in few enough characters for a cell."""
    if value == 0 or 0.01 <= abs(value) < 1000:
        return significant(value, 3)
    mantissa, exponent = f"{value:.1e}".split("e")
    return f"{mantissa}e{int(exponent)}".replace("-", "−")


class _Picture:
    """The diagram of one step. Each call of `after` adds what a move has computed."""

    def __init__(self, step: core.Step) -> None:
        self.step, self.shape = step, step.mlp.shape
        self.diagram = Diagram(self.shape, height=178, widest_pitch=66, margins=(1.7, 5.2))
        self.weights = [layer.copy() for layer in step.mlp.weights]
        self.drawn = self.diagram.all_places
        if len(self.drawn) > _MOST_EDGES:
            self.drawn = [
                place
                for places, layer in zip(self.diagram.places, self.weights, strict=True)
                for place in nlargest(
                    _MOST_EDGES // len(self.weights), places, key=lambda p: abs(layer[p[1:]])
                )
            ]
        self.has_y: set[tuple[int, int]] = set()
        self.has_delta: set[tuple[int, int]] = set()

    def after(self, move: Move) -> str:
        phase, layer, cell, _ = move
        if phase == w.FORWARD:
            self.has_y.add((layer, cell))
        elif phase in (w.OUTPUT_DELTA, w.HIDDEN_DELTA):
            self.has_delta.add((layer, cell))
        elif phase == w.UPDATE:
            self.weights[layer][cell] = self.step.updated.weights[layer][cell]
        lit: list[Place] = []
        if phase == w.HIDDEN_DELTA:
            lit = [(layer + 1, above, cell) for above in range(self.shape[layer + 2])]
        elif phase in (w.FORWARD, w.GRADIENTS, w.UPDATE):
            lit = [(layer, cell, source) for source in range(self.shape[layer] + 1)]

        diagram = self.diagram
        pickable = lit if diagram.is_dense else diagram.all_places
        edges = "".join(
            diagram.handle(place, self.weights, f'data-pick="{pick_name(place)}"')
            for place in pickable
        )
        edges += (
            f'<g class="{"dim" if lit else "calm"}">{diagram.strokes(self.weights, self.drawn)}</g>'
        )
        edges += diagram.strokes(self.weights, lit)
        cells = "".join(
            self._cell(column, index, move)
            for column, count in enumerate(self.shape)
            for index in range(count)
        )
        phases = "".join(
            f"<li{' aria-current=step' * (index == phase)}>{name}</li>"
            for index, name in enumerate(w.PHASES)
        )
        svg = diagram.svg("Network diagram", edges, cells + self._edge_labels(move, lit))
        return f'<ol class="phases">{phases}</ol>{svg}'

    def _cell(self, column: int, index: int, move: Move) -> str:
        step, layer, pitch = self.step, column - 1, self.diagram.pitches[column]
        is_output, is_roomy = column == len(self.shape) - 1, pitch >= _ROOMY_PITCH
        facts = {}
        if column == 0 or (layer, index) in self.has_y:
            facts["y"] = step.states[column][index]
        if (layer, index) in self.has_delta:
            facts["δ"] = step.deltas[layer][index]
        if is_output:
            facts["c"] = step.target[index]
        is_active = {w.INPUT: column == 0, w.ERROR: is_output}.get(
            move.phase, (layer, index) == (move.layer, move.cell)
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

    def _edge_labels(self, move: Move, lit: list[Place]) -> str:
        labels = ""
        for places in self.diagram.places:
            if len(places) > (9 if len(self.shape) < 5 else 4):
                places = [place for place in places if place in lit] if len(lit) < 8 else []
            for place in places:
                layer, cell, source = place
                shown = _short(self.weights[layer][cell, source])
                if move.phase == w.GRADIENTS and place in lit:
                    shown = f"∂ {_short(self.step.gradients[layer][cell, source])}"
                style = "strong" if place in lit else "muted" if lit else ""
                attributes = (
                    f'data-pick="{pick_name(place)}" tabindex="0" role="button" '
                    f'aria-label="{shown}: select {weight_name(place, self.shape)}"'
                )
                share = 0.5 if self.shape[layer + 1] == 1 else 0.3
                if move.phase == w.HIDDEN_DELTA and len(places) == len(lit) and place in lit:
                    share = 0.6  # these edges fan out from one cell
                is_level = self.diagram.ys[layer][source] == self.diagram.ys[layer + 1][cell]
                down = -1.9 if is_level and len(self.shape) > 5 else 0  # no room between the cells
                labels += self.diagram.along(place, share, text(shown, down, style), attributes)
        return labels
