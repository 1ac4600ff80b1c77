"""The figures of selections, studies and analyses."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...analysis import Analysis
from ...selection import Bootstrap, Regressor, Selection, Study
from ..analysis import effect_charts, residual_chart, sureness_chart
from ..selection.scores import score_bars
from ..selection.study import shares_charts
from ..views import Chart
from ..wiring import wiring


def _network(network: Regressor) -> list[Chart]:
    weights = [np.column_stack([network.w, network.b]), np.append(network.a, network.beta)[None]]
    coding = network.coding
    labels = [coding.input_names, (), coding.target.coded_names] if coding else [(), (), ()]
    title = f"A network with k = {network.k}, {network.activation}"
    return [wiring(weights, labels, title)]


FIGURES: dict[type, dict[str, Callable[[Any], Sequence[Chart]]]] = {
    Regressor: {"network": _network},
    Selection: {
        "scores": lambda choice: [score_bars(choice)],
        "network": lambda choice: _network(choice.model),
    },
    Bootstrap: {
        "law": lambda drawn: [sureness_chart(drawn.selection, [net.k for net in drawn.models])]
    },
    Study: {"shares": lambda study: shares_charts(study, study.criteria)},
    Analysis: {
        "fit": effect_charts,
        "residuals": lambda found: [residual_chart(found)],
        "scores": lambda found: [score_bars(found.selection)],
        "network": lambda found: _network(found.model),
    },
}
