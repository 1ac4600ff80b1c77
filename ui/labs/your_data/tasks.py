"""The work on a visitor's table, or on a sample table, which is given by its name."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

import core
from core.analysis.predictions import compare
from core.analysis.roles import Roles
from core.analysis.sample import Sample, choose_roles, prepare
from core.analysis.steps import analyse_in_steps
from core.analysis.words import counted
from core.plots.analysis import MOST_MARKERS
from ui.compute.task import Private

Step = Roles | Sample | str | core.Selection | core.Analysis | core.InputError


@dataclass(frozen=True)
class Reading:
    content: Private[bytes]
    options: dict[str, Any]

    def run(self) -> Iterator[Private[core.Table] | core.AmbiguousTableError]:
        try:
            yield Private(core.inspect_table(self.content.value, **self.options))
        except core.AmbiguousTableError as question:
            yield question


@dataclass(frozen=True)
class Analysing:
    """`core.analyse`, whose keywords these are, in steps.

    A refusal is yielded like the rest, since the page still needs the roles that came before it.
    """

    table: Private[core.Table] | str
    target: str | None
    inputs: list[str] | None
    seed: int
    max_units: int | None
    log_target: bool
    without_rows: tuple[int, ...]
    keep_codes: bool

    def run(self) -> Iterator[Step | None]:
        frame = _frame(self.table)
        try:
            roles = choose_roles(frame, self.target, self.inputs, self.keep_codes)
            # An input that has since become the target is no longer one.
            roles = replace(roles, inputs=[name for name in roles.inputs if name != roles.target])
            yield roles
            sample = prepare(frame, roles, self.log_target, self.without_rows, self.keep_codes)
            yield replace(sample)  # a copy, on which the fitting caches no arrays
            found = yield from analyse_in_steps(sample, self.seed, self.max_units)
            yield found.thinned(MOST_MARKERS)
        except core.InputError as refusal:
            yield refusal


@dataclass(frozen=True)
class Comparing:
    """A loaded network beside the supported one, if there is one, on every row of a table."""

    loaded: Private[core.Regressor]
    table: Private[core.Table] | str
    coding: core.Coding | None  # the page's, for a network that does not know its inputs
    supported: core.Regressor | None

    def run(self) -> Iterator[pd.DataFrame]:
        frame, loaded = _frame(self.table), with_inputs(self.loaded.value, self.coding)
        networks = {"Supported here": self.supported, "Loaded": loaded}
        yield compare({name: net for name, net in networks.items() if net}, frame)


def with_inputs(network: core.Regressor, coding: core.Coding | None) -> core.Regressor:
    """A network that does not know its inputs takes those of `coding`, by position."""
    if network.coding:
        return network
    count = len(coding.input_names) if coding else 0
    if not coding or network.d != count:
        raise core.InputError(f"It takes {counted(network.d, 'input')}, not the {count} chosen.")
    target = replace(coding.target, log_shift=None, bounds=())
    return replace(network, coding=replace(coding, target=target))


def _frame(table: Private[core.Table] | str) -> pd.DataFrame:
    if isinstance(table, str):
        return core.inspect_table(core.sample_table(table)).frame
    return table.value.frame
