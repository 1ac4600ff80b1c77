"""Charts as one Plotly figure, for use outside a page."""

import math
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from .views import BACKGROUND, MUTED, TEXT, Chart, Spec, plain

_SERIES = ("#0072b2", "#d55e00", "#009e73", "#b5589a", "#c98a00", "#3aa0dc", "#5b6575")
_ROLES = {"simulation": 0, "theory": 1, "published": 2, "pinned": 3, "positive": 0, "negative": 1}
# The light theme of theme.css.
PALETTE = (
    {"background": "#ffffff", "text": "#1d2430", "muted": "#5b6575", "grid": "#e4e8ee"}
    | {f"series-{number}": colour for number, colour in enumerate(_SERIES, start=1)}
    | {role: _SERIES[index] for role, index in _ROLES.items()}
)
_COLOURS = {f"var(--{name})": colour for name, colour in PALETTE.items()}

_AXIS = {"gridcolor": "var(--grid)", "zerolinecolor": "var(--grid)", "linecolor": MUTED}
_AXIS |= {"exponentformat": "power"}
_THEME = {
    "font": {"color": TEXT},
    "paper_bgcolor": BACKGROUND,
    "plot_bgcolor": BACKGROUND,
    "colorway": _SERIES,
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}
_MOST_ACROSS, _ROW_HEIGHT, _MARGINS = 3, 330, 110


def to_figure(charts: Sequence[Chart]) -> go.Figure:
    """Several charts are laid out in a grid, and share one legend."""
    rows = math.ceil(len(charts) / _MOST_ACROSS)
    across = math.ceil(len(charts) / rows)
    titles = [plain(chart.title) for chart in charts]
    figure = go.Figure(layout={"title": titles[0]})
    if len(charts) > 1:
        figure = make_subplots(rows, across, subplot_titles=titles, vertical_spacing=0.3 / rows)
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
    figure.layout.template = {"layout": _coloured(_THEME)}
    return figure.update_layout(height=rows * _ROW_HEIGHT + _MARGINS, margin={"t": 60, "b": 50})


def _coloured(spec: Any) -> Any:
    """A copy, with colours in place of the CSS variables."""
    if isinstance(spec, dict):
        return {name: _coloured(value) for name, value in spec.items()}
    if isinstance(spec, list | tuple):
        return [_coloured(value) for value in spec]
    return _COLOURS.get(spec, spec) if isinstance(spec, str) else spec
