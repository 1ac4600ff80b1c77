"""The diagram of a run: a tile of what each cell computes, which `training.js` paints and wires."""

from collections.abc import Sequence
from html import escape

import numpy as np

from ...backprop import MLP, batches, limits
from ...backprop.passes import layers_of
from ..diagram import KEY, Diagram, signed_widths, text
from ..numbers import significant
from ..views import Markup, Spec
from .scene import Scene, Snapshot, shades

Cell = tuple[int, int]  # its layer, from 0, and its place there, from 1

_TILE_SHARE = 5 / 6  # of the distance between cells
_LONGEST_NAME = 12
_ENLARGED_SIZE = 64


def network_view(
    scene: Scene, now: Snapshot, enlarged: Cell | None, height: int, resizable: bool
) -> Markup:
    """A tile reports "cell LAYER,PLACE" when it is picked, and the enlarged one "cell"."""
    mlp, last = now.mlp, len(now.mlp.weights)
    labels = {0: mlp.input_names, last: mlp.output_names if mlp.shape[-1] > 1 else ()}
    left, right = (
        2 + 0.42 * min(max(map(len, names), default=0), _LONGEST_NAME) for names in labels.values()
    )
    diagram = Diagram(mlp.shape, height, widest_pitch=48 if last < 4 else 32, margins=(left, right))
    handles = () if diagram.is_dense else diagram.all_places
    edges = "".join(diagram.handle(place, mlp.weights) for place in handles)
    segments, shape = ",".join(diagram.segments.values()), ",".join(map(str, mlp.shape))
    edges += f'<g class="calm" data-shape="{shape}" data-segments="{segments}"></g>'
    tiles = "".join(_layer(diagram, mlp, L, labels.get(L, ())) for L in range(last + 1))
    sizes = dict.fromkeys(range(1, last) if resizable else (), limits.PAGE_CELLS)
    markup = diagram.svg("The network: each tile shows a cell's output", edges, tiles, sizes)
    markup += f'<div class="legend">{KEY}</div>'
    if enlarged:
        markup += '<button class="enlarged" data-pick="cell"><img alt=""><span></span></button>'
    values = network_values(scene, now, enlarged)
    return Markup("units", network_title(now), markup, is_figure=True, values=values, span=7)


def network_title(now: Snapshot) -> str:
    if all(abs(layer[:, :-1]).max() < 0.02 for layer in layers_of(now.weights, now.first.weights)):
        return "Every weight has shrunk to nearly 0"
    return "Each cell's output: tap one to enlarge it"


def network_values(scene: Scene, now: Snapshot, enlarged: Cell | None) -> Spec:
    """What changes in the diagram from one frame to the next."""
    mlp, weights = now.first, now.weights
    values = {"epoch": now.epoch, "shape": mlp.shape, "weights": weights, "tiles": now.tiles}
    values["widths"] = signed_widths(weights, len(weights)).astype(np.float32)
    if enlarged:
        cells = batches.Trace(now.mlp.packed(), scene.plane.grid(_ENLARGED_SIZE)).cells
        row = sum(mlp.shape[: enlarged[0]]) + enlarged[1] - 1
        low, high = (significant(end, 3) for end in (cells[row].min(), cells[row].max()))
        values["enlarged"] = shades(mlp, cells, _ENLARGED_SIZE)[row]
        values["caption"] = f"{_name(mlp, *enlarged)}: y from {low} to {high}. Tap to close."
    return values


def _layer(diagram: Diagram, mlp: MLP, layer: int, labels: Sequence[str]) -> str:
    cells, pitch = mlp.shape[layer], diagram.pitches[layer] / 10
    side = _TILE_SHARE * pitch
    box, markup = f'x="{-side / 2:.2f}em" width="{side:.2f}em"', ""
    for cell in range(cells):
        middle, name = pitch * (cell + 0.5 - cells / 2), escape(_name(mlp, layer, cell + 1))
        markup += (
            f'<rect {box} y="{middle - side / 2:.2f}em" height="{side:.2f}em" tabindex="0" '
            f'role="button" aria-label="{name}" data-pick="cell {layer},{cell + 1}"/>'
        )
        if labels and pitch > 0.85:
            sign, style = (1, "start") if layer else (-1, "end")
            markup += text(_shortened(labels[cell]), middle, style, sign * (side / 2 + 0.3))
    markup += (
        f'<image {box} y="{-pitch * cells / 2:.2f}em" height="{pitch * cells:.2f}em" '
        'preserveAspectRatio="none" decoding="sync" pointer-events="none"/>'
    )
    return diagram.group(diagram.xs[layer], diagram.middle, markup)


def _name(mlp: MLP, layer: int, place: int) -> str:
    if layer == 0:
        return f"Input {mlp.input_names[place - 1]}"
    if layer == len(mlp.weights):
        return f"Output “{mlp.output_names[place - 1]}”"
    return f"Layer {layer}, cell {place}"


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
