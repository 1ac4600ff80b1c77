"""A regression network drawn with its weights."""

import math

import numpy as np

from ...arrays import Array
from ...selection import Regressor
from ..numbers import fixed, significant
from ..views import Markup

# Places across are percentages and those down are ems, so the text keeps its size.
_INPUTS, _LEFT, _RIGHT, _OUTPUT = 4, 21, 69, 92
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MOST_WRITTEN, _MOST_NAMED = 2, 7  # inputs


def network_view(network: Regressor, title: str, height: float = 15) -> Markup:
    """Each unit holds its formula. An edge's colour and width are its weight's sign and size."""
    names = (
        ["x"] if network.d == 1 else [f"x{j + 1}".translate(_SUBSCRIPTS) for j in range(network.d)]
    )
    inputs, rows, middle = _spread(network.d, height), _spread(network.k, height), height / 2
    thickness = min(1.7, 0.9 * height / max(network.k, 1))
    edges, cells = [], []
    for a, b, w, row in zip(network.a, network.b, network.w, rows, strict=True):
        edges += [
            _edge(_INPUTS, start, _LEFT, row, weight, name)
            for start, weight, name in zip(inputs, w, names, strict=True)
        ]
        edges.append(_edge(_RIGHT, row, _OUTPUT, middle, a, "a"))
        terms = "".join(f" {_signed(weight)} {name}" for weight, name in zip(w, names, strict=True))
        formula = (
            f"{network.activation}({_number(b)}{terms if len(w) <= _MOST_WRITTEN else ' + w·x'})"
        )
        cells += [
            f'<rect x="{_LEFT}%" y="{row - thickness / 2:.2f}em" width="{_RIGHT - _LEFT}%" '
            f'height="{thickness:.2f}em" rx=".5em"/>',
            _text((_LEFT + _RIGHT) / 2, row, formula),
            _text(
                _RIGHT + 0.27 * (_OUTPUT - _RIGHT),
                row + 0.27 * (middle - row),
                _number(a),
                "on-edge",
            ),
        ]
    for row, name in zip(inputs, names, strict=True):
        is_named = network.d <= _MOST_NAMED
        cells += [
            _circle(_INPUTS, row, 0.8 if is_named else 0.25),
            _text(_INPUTS, row, name * is_named),
        ]
    cells += [_circle(_OUTPUT, middle, 0.9), _text(_OUTPUT, middle, "y")]
    cells.append(_text(_OUTPUT, middle + 1.6, _signed(network.beta), "on-edge"))
    svg = (
        f'<svg class="regressor" width="100%" height="{height}em" role="group" '
        f'aria-label="{title}">{"".join(edges + cells)}</svg>'
    )
    return Markup("chosen-network", title, svg, is_figure=True, span=7)


def _spread(count: int, height: float) -> Array:
    return height / 2 + min(height / max(count, 1), 3.2) * (np.arange(count) - (count - 1) / 2)


def _edge(x1: float, y1: float, x2: float, y2: float, weight: float, name: str) -> str:
    return (
        f'<line x1="{x1}%" y1="{y1:.2f}em" x2="{x2}%" y2="{y2:.2f}em" '
        f'class="{"negative" if weight < 0 else "positive"}" '
        f'stroke-width="{0.5 + 5 * math.tanh(abs(weight) / 3):.1f}">'
        f"<title>{name}: {significant(weight)}</title></line>"
    )


def _circle(x: float, y: float, radius: float) -> str:
    return f'<circle cx="{x}%" cy="{y:.2f}em" r="{radius}em"/>'


def _text(x: float, y: float, content: str, style: str = "") -> str:
    return f'<text x="{x:.1f}%" y="{y:.2f}em" class="{style}"><tspan>{content}</tspan></text>'


def _number(value: float) -> str:
    return fixed(value, 2) if abs(value) < 100 else significant(value, 3)


def _signed(value: float) -> str:
    return f"{'−' if value < 0 else '+'} {_number(abs(value))}"
