"""The skeleton of a network diagram in SVG: where cells go, and the edges between them.

Across, places are thousandths of the width, so the diagram stretches while its text keeps its size.
Down, they are tenths of an em.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from html import escape

import numpy as np

from ..arrays import Array
from ..limits import Range
from .numbers import significant

# Beyond this many weights, edges that look alike are drawn as one path and answer no pointer.
MOST_SEPARATE_EDGES = 150
_TEXT_SIZE = 0.8  # in ems, as in backprop.css
KEY = (
    '<span><span class="swatch stroke positive"></span>Positive</span>'
    '<span><span class="swatch stroke negative"></span>Negative</span>'
    '<span><span class="swatch stroke dashed"></span>Threshold (added)</span>'
    '<span class="widths">Wider is larger</span>'
)

Place = tuple[int, int, int]  # layer, cell and source of a weight, as in `mlp.weights`


def weight_name(place: Place, shape: Sequence[int]) -> str:
    layer, cell, source = place
    origin = "threshold" if source == shape[layer] else f"from {source + 1}"
    return f"layer {layer + 1}, cell {cell + 1}, {origin}"


def pick_name(place: Place) -> str:
    """A weight's L, i, j, as links give them."""
    return ",".join(str(index + 1) for index in place)


def text(content: str, down: float = 0, style: str = "", across: float = 0) -> str:
    """A label, `down` and `across` ems of the diagram from the centre of its group."""
    place = f'x="{across / _TEXT_SIZE:.2f}em" y="{down / _TEXT_SIZE:.2f}em"'
    return f'<text {place} class="{style}">{escape(content)}</text>'


def signed_widths(weights: Array, edges: int) -> Array:
    """The widths of some weights in a diagram of so many `edges`, in seven steps on each side."""
    unit = 0.35 if edges > MOST_SEPARATE_EDGES else 0.8
    steps = np.ceil(7 * np.tanh(abs(weights) / 3)).clip(1)
    return np.asarray(np.where(weights < 0, -unit, unit) * steps)


class Diagram:
    """Each layer but the last ends with a constant cell, whose weights are the thresholds.

    `margins` are the ems needed to the left of the first layer and to the right of the last.
    """

    def __init__(
        self, shape: Sequence[int], height: int, widest_pitch: int, margins: tuple[float, float]
    ) -> None:
        self.shape, self.height = shape, height
        self.least_width = max(sum(margins) + 4.4 * (len(shape) - 1), 26)
        left, right = (1000 * margin / self.least_width for margin in margins)
        self.xs = np.linspace(left, 1000 - right, len(shape)).round().astype(int)
        top, bottom = 18, height - 22
        self.middle = (top + bottom) / 2
        self.pitches = [min((bottom - top) / cells, widest_pitch) for cells in shape]
        self.ys = [
            [round(self.middle + pitch * (i - (cells - 1) / 2)) for i in range(cells)]
            + [height - 10]
            for cells, pitch in zip(shape, self.pitches, strict=True)
        ]
        self.places = [
            [(layer, i, j) for i in range(shape[layer + 1]) for j in range(shape[layer] + 1)]
            for layer in range(len(shape) - 1)
        ]
        self.segments = {
            (layer, i, j): f"M{self.xs[layer]} {self.ys[layer][j]}"
            f"L{self.xs[layer + 1]} {self.ys[layer + 1][i]}"
            for places in self.places
            for layer, i, j in places
        }
        self.all_places = list(self.segments)
        self.is_dense = len(self.all_places) > MOST_SEPARATE_EDGES

    def group(self, x: float, y: float, content: str, attributes: str = "") -> str:
        place = f'x="{x / 10:.1f}%" y="{y / 10:.1f}em"'
        return f'<svg {place} overflow="visible" {attributes}>{content}</svg>'

    def at_cell(self, layer: int, cell: int, content: str, attributes: str = "") -> str:
        return self.group(self.xs[layer], self.ys[layer][cell], content, attributes)

    def along(self, place: Place, share: float, content: str, attributes: str = "") -> str:
        layer, cell, source = place
        x = self.xs[layer] + share * (self.xs[layer + 1] - self.xs[layer])
        start, end = self.ys[layer][source], self.ys[layer + 1][cell]
        return self.group(x, start + share * (end - start), content, attributes)

    def strokes(self, weights: Sequence[Array], places: Sequence[Place]) -> str:
        """Edges coloured by sign and as wide as the weight is large; thresholds are dashed."""
        signed = [signed_widths(layer, len(places)).tolist() for layer in weights]
        paths = defaultdict(list)
        for place in places:
            layer, cell, source = place
            paths[signed[layer][cell][source], source == self.shape[layer]].append(
                self.segments[place]
            )
        return "".join(
            self._path(
                "".join(segments),
                f'class="{"negative" if width < 0 else "positive"}{" dashed" * is_threshold}" '
                f'stroke-width="{abs(width):.2f}"',
            )
            for (width, is_threshold), segments in paths.items()
        )

    def handle(self, place: Place, weights: Sequence[Array], attributes: str = "") -> str:
        """An unseen, wider edge for the pointer."""
        value = significant(weights[place[0]][place[1:]])
        tip = f'data-tip="{weight_name(place, self.shape)}: {value}"'
        return self._path(self.segments[place], f'class="handle" {tip} {attributes}')

    def svg(
        self, label: str, edges: str, cells: str, resizable: Mapping[int, Range] | None = None
    ) -> str:
        """`resizable` gives the sizes that layers may take, through their − and + buttons."""
        last = len(self.shape) - 1
        titles = ["Input", *(f"Layer {number}" for number in range(1, last)), "Output"]
        is_tight = bool(resizable) and last > 3
        if is_tight:
            titles = ["In", *map(str, range(1, last)), "Out"]
        for layer, title in enumerate(titles):
            heading = text(title, style="muted")
            if resizable and layer in resizable:
                heading += self._buttons(layer, resizable[layer], 1.45 if is_tight else 2.15)
            cells += self.group(self.xs[layer], 8, heading)
            if layer < last:
                constant = '<circle r=".65em" class="constant"/>' + text("1")
                tip = 'data-tip="A constant input: its weights are the thresholds"'
                cells += self.at_cell(layer, -1, constant, tip)
        return (
            f'<div class="network"><svg width="100%" height="{self.height / 10}em" role="group" '
            f'aria-label="{label}" style="--least-width:{self.least_width:.0f}">'
            f'<svg viewBox="0 0 1000 {self.height}" preserveAspectRatio="none">{edges}</svg>'
            f"{cells}</svg></div>"
        )

    def _buttons(self, layer: int, sizes: Range, across: float) -> str:
        """They report "resize LAYER +1" or "resize LAYER -1"."""
        return "".join(
            f'<g class="resize" data-pick="resize {layer} {change:+}" tabindex="0" role="button" '
            f'aria-label="{action} layer {layer}"><circle cx="{change * across}em" r=".7em"/>'
            f"{text(sign, across=change * across)}</g>"
            for change, sign, action in ((-1, "−", "Remove a cell of"), (1, "+", "Add a cell to"))
            if sizes.low <= self.shape[layer] + change <= sizes.high
        )

    @staticmethod
    def _path(segments: str, attributes: str) -> str:
        return f'<path d="{segments}" vector-effect="non-scaling-stroke" {attributes}/>'
