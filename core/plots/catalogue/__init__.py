"""The figures of each kind of result, by name. The first of each kind is its usual one."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...limits import InputError, check_choice
from ...recurrent import DrawnNetwork, LongRun, StabilityLoss, Transition, run_network
from ...tables import Table
from ..views import Chart
from . import backprop, recurrent, selection

FIGURES: dict[type, Mapping[str, Callable[[Any], Sequence[Chart]]]] = {
    **recurrent.FIGURES,
    **backprop.FIGURES,
    **selection.FIGURES,
}
# The pages give these as text or as a table. Each has a related result that can be drawn.
INSTEAD: dict[type, str] = {
    Transition: "core.phase_diagram(net, gains, thresholds), which has the critical line",
    LongRun: "core.phase_diagram(net, gains, thresholds), which has the phase at each setting",
    StabilityLoss: "core.sweep_gains(net, gains), which follows the network through that gain",
    Table: "core.analyse(table.frame), which fits its columns",
}


def charts_of(result: object, name: str | None) -> Sequence[Chart]:
    if isinstance(result, DrawnNetwork):
        result = run_network(result)
    if instead := INSTEAD.get(type(result)):
        raise InputError(
            f"result is a {type(result).__name__}, which has no figure. "
            f"Print it, or plot {instead}."
        )
    figures = next((FIGURES[kind] for kind in type(result).__mro__ if kind in FIGURES), None)
    if figures is None:
        kinds = ", ".join(sorted(kind.__name__ for kind in (*FIGURES, DrawnNetwork)))
        raise InputError(f"result must be one of {kinds}, not {type(result).__name__}.")
    if name is None and figures is not recurrent.CURVES:  # an array does not say what it holds
        name = next(iter(figures))
    check_choice(f"figure, for this {type(result).__name__},", name, figures)
    return figures[str(name)](result)
