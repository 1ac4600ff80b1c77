"""A layered network as a chart, in the colours of the pages' diagram, which is not a chart."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from .diagram import signed_widths
from .numbers import significant
from .views import BACKGROUND, MUTED, NEGATIVE, POSITIVE, Chart, Spec, axis, line, plain, points

_MOST_EDGES = 400  # in a layer
_MOST_LABELS = 12


def wiring(weights: Sequence[Array], labels: Sequence[Sequence[str]], title: str) -> Chart:
    """`weights` are as in an MLP. `labels` has, for each layer from 0, a text per cell or none."""
    shape = [weights[0].shape[1] - 1, *map(len, weights)]
    # Each layer ends with the constant cell, whose weights are the thresholds.
    heights = [np.append((np.arange(cells, 0, -1) - 0.5) / cells, -0.12) for cells in shape]
    data = []
    for layer, w in enumerate(weights):
        data += _edges(w, layer, heights[layer], heights[layer + 1])
    for layer, (cells, texts) in enumerate(zip(shape, labels, strict=True)):
        texts = [*map(plain, texts)] or [""] * cells
        texts += ["1"] * (layer < len(weights))
        style: Spec = {"size": max(18 - cells / 2, 3), "line": {"color": MUTED, "width": 1.5}}
        dots = points([layer] * len(texts), heights[layer][: len(texts)], BACKGROUND, **style)
        mode = "markers+text" if cells <= _MOST_LABELS else "markers"
        data.append(
            dots | {"mode": mode, "text": texts, "textposition": "top center", "hoverinfo": "text"}
        )
    data += [
        line([None], [None], POSITIVE, "positive weight"),
        line([None], [None], NEGATIVE, "negative"),
        line([None], [None], MUTED, "threshold", dash="dot"),
    ]
    names = ["Input", *(f"Layer {number}" for number in range(1, len(weights))), "Output"]
    ticks = {"tickvals": list(range(len(shape))), "ticktext": names}
    layout = {
        "xaxis": axis("", (-0.4, len(weights) + 0.4), showgrid=False, zeroline=False, **ticks),
        "yaxis": axis("", (-0.2, 1.1), visible=False),
    }
    if max(w.size for w in weights) > _MOST_EDGES:
        title += " (only the larger weights are drawn)"
    return Chart("network", title, data, layout)


def _edges(w: Array, layer: int, starts: Array, ends: Array) -> list[Spec]:
    """A trace for the edges of each look. Each shows its weight under the pointer."""
    cell, source = np.unravel_index(np.argsort(-abs(w), axis=None)[:_MOST_EDGES], w.shape)
    values, is_threshold = w[cell, source], source == w.shape[1] - 1
    widths, traces = signed_widths(values, len(values)), []
    for width, dashed in sorted(set(zip(widths.tolist(), is_threshold.tolist(), strict=True))):
        alike = (widths == width) & (is_threshold == dashed)
        shares = np.array([0, 0.3, 1, np.nan])
        start, end = starts[source[alike], None], ends[cell[alike], None]
        x, y = np.tile(layer + shares, alike.sum()), (start + shares * (end - start)).ravel()
        tips = [tip for value in values[alike] for tip in ("", significant(value), "", "")]
        colour, dash = NEGATIVE if width < 0 else POSITIVE, "dot" if dashed else "solid"
        edges = line(x, y, colour, width=abs(width), dash=dash)
        traces.append(edges | {"text": tips, "hoverinfo": "text", "opacity": 0.7})
    return traces
