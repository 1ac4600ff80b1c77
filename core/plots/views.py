"""What a board shows: charts, tables and markup. These are plain data, and need no Streamlit.

Charts are Plotly figures written as dicts, which costs a fraction of Plotly's constructors. Their
colours are the CSS variables of `theme.css`, such as "var(--simulation)".
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from html import escape
from numbers import Integral
from typing import Any

import numpy as np

from . import exports
from .exports import Cell
from .numbers import Measured, Rounded, common_format

Spec = dict[str, Any]

SIMULATION = "var(--simulation)"
THEORY = "var(--theory)"
PINNED = "var(--pinned)"
POSITIVE = "var(--positive)"
NEGATIVE = "var(--negative)"
TEXT = "var(--text)"
MUTED = "var(--muted)"
BACKGROUND = "var(--background)"
SERIES = tuple(f"var(--series-{number})" for number in range(1, 8))


@dataclass(frozen=True)
class View:
    """`key` is unique on the page and names downloads. `span` is a width in twelfths.

    On a phone, views fill the width, except that `paired` ones sit two by two.
    """

    key: str
    title: str
    _: KW_ONLY
    span: int = 12
    paired: bool = False
    note: str = ""

    def describe(self) -> Spec:
        return {"kind": type(self).__name__} | vars(self)


@dataclass(frozen=True)
class Chart(View):
    """A figure that redraws in place. Named traces form its legend.

    A visitor's zoom lasts until `layout["uirevision"]` changes. `height` is in pixels at the usual
    type size. With `pickable`, a click reports its place to the board's `on_pick`.
    """

    data: Sequence[Spec]
    layout: Spec
    height: int = 240
    pickable: bool = False


@dataclass(frozen=True)
class Table(View):
    """Rows of text and numbers; the first column heads them. `marked` rows stand out."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    marked: Sequence[int] = ()

    def describe(self) -> Spec:
        shown = list(zip(*map(_show, zip(*self.rows, strict=True)), strict=True))
        return super().describe() | {
            "rows": shown,
            "values": [[exports.in_full(cell) for cell in row] for row in self.rows],
        }


@dataclass(frozen=True)
class Markup(View):
    """HTML, SVG or MathML, in which any user's text must be escaped.

    Activating an element that has a `data-pick` attribute reports it to the board's `on_pick`.
    With `is_figure`, the first `<svg>` can be downloaded. `values` are for a lab's own script,
    which finds them on the target of each "markup-shown" event.
    """

    markup: str
    is_figure: bool = False
    values: Spec | None = None


@dataclass(frozen=True)
class Patch:
    """What one frame of a player changes in a chart.

    `traces` gives new attributes by trace index, `upto` shows only a trace's first points, and
    `layout` replaces whole top-level entries. `values` replaces those of a `Markup`.
    """

    traces: Mapping[int, Spec] = field(default_factory=dict)
    upto: Mapping[int, int] = field(default_factory=dict)
    layout: Spec = field(default_factory=dict)
    title: str | None = None
    note: str | None = None
    values: Spec | None = None

    def describe(self) -> Spec:
        return {"kind": "Patch"} | vars(self)


def axis(title: str, limits: Sequence[float] | None = None, **more: Any) -> Spec:
    """A labelled axis. Given limits, it holds still."""
    fixed = {} if limits is None else {"range": [float(limit) for limit in limits]}
    return {"title": {"text": title}} | fixed | more


def line(x: Any, y: Any, colour: str, name: str = "", **style: Any) -> Spec:
    """A curve. `style` holds Plotly's line attributes, such as `dash`, `width` or `shape`."""
    return _trace(x, y, name) | {"mode": "lines", "line": {"color": colour, "width": 2} | style}


def points(x: Any, y: Any, colour: Any, name: str = "", errors: Any = None, **style: Any) -> Spec:
    """Markers, with error bars if given. `style` holds Plotly's marker attributes."""
    trace = _trace(x, y, name) | {"mode": "markers", "marker": {"color": colour, "size": 6} | style}
    if errors is not None:
        trace["error_y"] = {"array": errors, "color": colour, "thickness": 1, "width": 2}
    return trace


def plain(text: str) -> str:
    """A user's text, for the labels inside a chart, where Plotly would read tags."""
    return escape(text, quote=False)


def _trace(x: Any, y: Any, name: str) -> Spec:
    return {"type": "scatter", "x": x, "y": y, "name": name}


def _show(column: Sequence[Cell]) -> list[str]:
    written = common_format([cell for cell in column if isinstance(cell, float | np.floating)])

    def show(cell: Cell) -> str:
        if isinstance(cell, str | Measured | Rounded):
            return str(cell)
        return f"{cell:,}".replace("-", "−") if isinstance(cell, Integral) else written(cell)

    return [show(cell) for cell in column]
