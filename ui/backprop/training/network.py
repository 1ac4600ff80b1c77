"""The diagram of /training: the weights as edges, and a tile of what each unit computes."""

import base64
import io
from html import escape

import numpy as np
from PIL import Image

import core
from core.arrays import Array
from core.plots.diagram import Diagram, text
from core.plots.numbers import significant
from ui.backprop.training.plane import Plane

_TILE, _GAP, _LEVELS = 20, 4, 12  # pixels, and shades on each side of zero
# Orange below zero and blue above. Zero is clear, so the same image suits both themes.
_PALETTE = bytes(
    channel
    for level in range(-_LEVELS, _LEVELS + 1)
    for channel in (*((226, 113, 29) if level < 0 else (31, 134, 200)), 255 * abs(level) // _LEVELS)
)
_LONGEST_NAME = 12


class NetworkPicture:
    def __init__(self, problem: core.Problem, plane: Plane, shape: tuple[int, ...]) -> None:
        self.problem, self.grid = problem, plane.grid(_TILE)
        self.labels = {0: list(map(_shortened, problem.input_names))}
        if shape[-1] > 1:
            self.labels[len(shape) - 1] = list(map(_shortened, problem.output_names))
        left, right = (
            2 + 0.42 * max(map(len, self.labels.get(layer, [""]))) for layer in (0, len(shape) - 1)
        )
        self.diagram = Diagram(shape, 220, widest_pitch=40, margins=(left, right))

    def draw(self, mlp: core.MLP) -> str:
        diagram, states = self.diagram, mlp.states(self.grid)
        if mlp.output_activation == "logistic":
            states[-1] = 2 * states[-1] - 1  # the colours of the two classes
        edges = f'<g class="calm">{diagram.strokes(mlp.weights, diagram.all_places)}</g>'
        if not diagram.is_dense:
            handles = (diagram.handle(place, mlp.weights) for place in diagram.all_places)
            edges = "".join(handles) + edges
        layers = "".join(self._layer(mlp, layer, values) for layer, values in enumerate(states))
        return diagram.svg("The network: each tile shows a unit's output", edges, layers)

    def _layer(self, mlp: core.MLP, layer: int, values: Array) -> str:
        diagram, cells = self.diagram, values.shape[1]
        pitch = diagram.pitches[layer] / 10
        side = pitch * _TILE / (_TILE + _GAP)
        box = f'x="{-side / 2:.2f}em" width="{side:.2f}em"'
        markup = ""
        for cell in range(cells):
            top = pitch * (cell - cells / 2) + (pitch - side) / 2
            tip = escape(self._tip(mlp, layer, cell))
            markup += f'<rect {box} y="{top:.2f}em" height="{side:.2f}em" data-tip="{tip}"/>'
            if layer in self.labels and pitch > 0.85:
                sign, style = (1, "start") if layer else (-1, "end")
                markup += text(
                    self.labels[layer][cell], top + side / 2, style, sign * (side / 2 + 0.3)
                )
        markup += (
            f'<image {box} y="{-pitch * cells / 2:.2f}em" height="{pitch * cells:.2f}em" '
            f'preserveAspectRatio="none" decoding="sync" pointer-events="none" '
            f'href="data:image/png;base64,{_tiles(values)}"/>'
        )
        return diagram.group(diagram.xs[layer], diagram.middle, markup)

    def _tip(self, mlp: core.MLP, layer: int, cell: int) -> str:
        if layer == 0:
            return self.problem.input_names[cell]
        *weights, threshold = (significant(w, 3) for w in mlp.weights[layer - 1][cell].tolist())
        name = f"layer {layer}, cell {cell + 1}"
        if layer == len(mlp.weights):
            name = f"output “{self.problem.output_names[cell]}”"
        return f"{name}: weights {' '.join(weights)}; threshold {threshold}"


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _tiles(values: Array) -> str:
    """One PNG of a layer's tiles, one above the other. `values` has a column per unit."""
    scaled = (values / np.maximum(abs(values).max(axis=0), 1)).T
    if len(values) == _TILE:  # one input: fill the area under the unit's curve
        heights, curves = np.linspace(-1, 1, _TILE)[:, None], scaled[:, None, :]
        scaled = np.sign(curves) * (heights * (curves - heights) >= 0)
    pixels = np.full((len(scaled), _TILE + _GAP, _TILE), _LEVELS, dtype=np.uint8)
    shades = np.rint(_LEVELS * (1 + scaled.reshape(-1, _TILE, _TILE)))
    pixels[:, _GAP // 2 : _GAP // 2 + _TILE] = shades[:, ::-1]
    if len(pixels) > 10:  # they are shown small, and would be half of a frame's bytes
        pixels = pixels[:, ::2, ::2]
    image, file = Image.fromarray(np.concatenate(pixels)), io.BytesIO()
    image.putpalette(_PALETTE, "RGBA")
    image.save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()
