"""`plot`, which loads Plotly and the figures only when it is first called."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def plot(result: object, figure: str | None = None) -> Figure:
    """A result as the pages draw it, in a Plotly figure.

    Some results have several figures, which `figure` chooses by name. A wrong name lists them.

    >>> run = core.run_network(core.RandomNetwork(g=5), seed=1)
    >>> core.plot(run, "return_map").layout.title.text
    'Return map'
    """
    from .plots.catalogue import charts_of
    from .plots.figure import to_figure

    return to_figure(charts_of(result, figure))
