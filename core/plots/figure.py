"""Charts as one Plotly figure, for use outside a page."""

import math
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from .views import BACKGROUND, MUTED, TEXT, Chart, Spec, plain

_SERIES = ("#0072b2", "#d55e00", "#009e73", "#b5589a", "#c98a00", "#3aa0dc", "#5b6575")
_ROLES = {"simulation": 0, "theory": 1, "pinned": 3, "positive": 0, "negative": 1}
# The light theme of theme.css.
PALETTE = (
    {"background": "#ffffff", "text": "#1d2430", "muted": "#5b6575", "grid": "#e4e8ee"}
    | {f"series-{number}": colour for number, colour in enumerate(_SERIES, start=1)}
    | {role: _SERIES[index] for role, index in _ROLES.items()}
)
_COLOURS = {f"var(--{name})": colour for name, colour in PALETTE.items()}

_AXIS: Spec = {"gridcolor": "var(--grid)", "zerolinecolor": "var(--grid)", "linecolor": MUTED}
_AXIS |= {"exponentformat": "power", "automargin": True, "title": {"standoff": 8}}
_THEME = {
    "font": {"color": TEXT},
    "paper_bgcolor": BACKGROUND,
    "plot_bgcolor": BACKGROUND,
    "colorway": _SERIES,
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}
# A halo keeps a label readable where a line passes behind it.
_HALO = {"textfont": {"shadow": ", ".join([f"0 0 3px {PALETTE['background']}"] * 6)}}
_MOST_ACROSS, _WHOLE_WIDTH = 3, 12
_ROW_HEIGHT, _MARGINS, _ROW_GAP, _TITLE_HEIGHT = 330, 110, 95, 32  # in pixels
_COLUMN_GAP = 0.11  # of the width: room for the next chart's ticks and axis title


def to_figure(charts: Sequence[Chart]) -> go.Figure:
    """Several charts are laid out in a grid, and share one legend."""
    figure = _grid(charts) if len(charts) > 1 else _single(charts[0])
    in_legend = {""}
    for index, chart in enumerate(charts):
        number, layout = str(index + 1) if index else "", _coloured(chart.layout)
        x, y = f"x{number}", f"y{number}"
        for trace in _coloured(chart.data):
            name = trace.get("name", "")
            is_listed = trace.get("showlegend", True) and name not in in_legend
            in_legend |= {name} if is_listed else set()
            figure.add_trace(
                trace | {"xaxis": x, "yaxis": y, "showlegend": is_listed, "legendgroup": name}
            )
        for shape in layout.pop("shapes", ()):
            whole_height = shape.get("yref") == "paper"
            figure.add_shape(shape | {"xref": x, "yref": f"{y} domain" if whole_height else y})
        if "scaleanchor" in layout["yaxis"]:
            layout["yaxis"]["scaleanchor"] = x
        for for_a_page in ("margin", "uirevision"):
            layout.pop(for_a_page, None)
        axes: Spec = {name + number: layout.pop(name) for name in ("xaxis", "yaxis")}
        figure.update_layout(layout | axes)
    figure.layout.template = {"layout": _coloured(_THEME), "data": {"scatter": [_HALO]}}
    return figure.update_layout(margin={"t": 60, "b": 60, "r": 30})


def _single(chart: Chart) -> go.Figure:
    return go.Figure(layout={"title": plain(chart.title), "height": _ROW_HEIGHT + _MARGINS})


def _grid(charts: Sequence[Chart]) -> go.Figure:
    """A last chart that fills the page's width has a row to itself. The legend goes on top."""
    ends_wide = charts[-1].span == _WHOLE_WIDTH
    narrow = len(charts) - ends_wide
    rows = math.ceil(narrow / _MOST_ACROSS)
    across = math.ceil(narrow / rows)
    cells: list[list[Spec | None]] = [
        [{} if row * across + column < narrow else None for column in range(across)]
        for row in range(rows)
    ]
    if ends_wide:
        cells.append([{"colspan": across}, *[None] * (across - 1)])
    height = len(cells) * _ROW_HEIGHT
    figure = make_subplots(
        len(cells),
        across,
        specs=cells,
        subplot_titles=[plain(chart.title) for chart in charts],
        horizontal_spacing=_COLUMN_GAP,
        vertical_spacing=_ROW_GAP / height,
    )
    legend = {"orientation": "h", "x": 0, "y": 1 + _TITLE_HEIGHT / height, "yanchor": "bottom"}
    return figure.update_layout(height=height + _MARGINS, legend=legend)


def _coloured(spec: Any) -> Any:
    """A copy, with colours in place of the CSS variables."""
    if isinstance(spec, dict):
        return {name: _coloured(value) for name, value in spec.items()}
    if isinstance(spec, list | tuple):
        return [_coloured(value) for value in spec]
    return _COLOURS.get(spec, spec) if isinstance(spec, str) else spec
