"""The figures of each kind of result, by name. The first of each kind is its usual one."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...limits import InputError, check_choice
from ...recurrent import DrawnNetwork, run_network
from ..views import Chart
from . import backprop, recurrent, selection

FIGURES: dict[type, Mapping[str, Callable[[Any], Sequence[Chart]]]] = {
    **recurrent.FIGURES,
    **backprop.FIGURES,
    **selection.FIGURES,
}


def charts_of(result: object, name: str | None) -> Sequence[Chart]:
    if isinstance(result, DrawnNetwork):
        result = run_network(result)
    figures = next((FIGURES[kind] for kind in type(result).__mro__ if kind in FIGURES), None)
    if figures is None:
        kinds = ", ".join(sorted(kind.__name__ for kind in FIGURES))
        raise InputError(f"result must be one of {kinds}, not {type(result).__name__}.")
    if name is None and figures is not recurrent.CURVES:  # an array does not say what it holds
        name = next(iter(figures))
    check_choice(f"figure, for this {type(result).__name__},", name, figures)
    return figures[str(name)](result)
