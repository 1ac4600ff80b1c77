"""The figures of selections, studies and analyses."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...analysis import Analysis
from ...selection import Bootstrap, Regressor, Selection, Study
from ..analysis import effect_charts, residual_chart, sureness_chart
from ..selection.scores import score_bars
from ..selection.study import shares_charts
from ..views import Chart, axis
from ..wiring import wiring


def _network(network: Regressor) -> list[Chart]:
    weights = [np.column_stack([network.w, network.b]), np.append(network.a, network.beta)[None]]
    coding = network.coding
    labels = [coding.input_names, (), coding.target.coded_names] if coding else [(), (), ()]
    title = f"A network with k = {network.k}, {network.activation}"
    if network.activation == "linear":
        title = "A straight line, as one linear unit"
    return [wiring(weights, labels, title if network.k else "A constant, with no hidden unit")]


def _law(drawn: Bootstrap) -> list[Chart]:
    chart = sureness_chart(drawn.selection, [network.k for network in drawn.models])
    weights, shares = chart.data
    if str(drawn.selection.penalty).upper() != "BIC":  # the page has no other penalty
        weights = weights | {"name": "weight under this penalty"}
    y_axis = chart.layout["yaxis"] | axis("weight or share")
    return [replace(chart, data=[weights, shares], layout=chart.layout | {"yaxis": y_axis})]


FIGURES: dict[type, dict[str, Callable[[Any], Sequence[Chart]]]] = {
    Regressor: {"network": _network},
    Selection: {
        "scores": lambda choice: [score_bars(choice)],
        "network": lambda choice: _network(choice.model),
    },
    Bootstrap: {"law": _law},
    Study: {"shares": lambda study: shares_charts(study, study.criteria)},
    Analysis: {
        "fit": effect_charts,
        "residuals": lambda found: [residual_chart(found)],
        "scores": lambda found: [score_bars(found.selection)],
        "network": lambda found: _network(found.model),
    },
}
