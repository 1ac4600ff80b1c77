"""The work on a visitor's table, or on a sample table, which is given by its name."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace

import pandas as pd
import pyarrow as pa

import core
from core.analysis.predictions import compare
from core.analysis.roles import Roles
from core.analysis.sample import Sample, choose_roles, prepare
from core.analysis.steps import analyse_in_steps
from core.analysis.words import counted
from core.plots.analysis import MOST_MARKERS
from core.plots.own_table import excerpt
from core.selection.limits import INPUTS
from core.steps import noting
from core.tables.options import Options
from core.tables.reader import find_table, read_grid
from core.tables.workbook import XLSX_SIGNATURE
from ui.compute.task import Private

REPLICATES = 100
Step = Roles | Sample | str | core.Selection | core.Analysis | core.InputError


@dataclass(frozen=True, eq=False)
class Read:
    """A table, or the question or refusal that stands in its way."""

    table: Private[core.Table] | None
    obstacle: core.InputError | None = None
    rows: dict[int, list[str]] = field(default_factory=dict)  # some, as the file has them
    memory: int = 0  # the bytes that keeping and fitting it take


@dataclass(frozen=True)
class Reading:
    content: Private[bytes]
    options: Options

    def run(self) -> Iterator[Read]:
        grid, table, obstacle, memory = None, None, None, len(self.content.value)
        try:
            grid = read_grid(self.content.value, self.options)
            table = find_table(grid, self.options)
            memory += _memory_to_fit(table.frame)
        except core.InputError as error:
            obstacle = error.with_traceback(None)
        rows = excerpt(grid, table) if grid else {}
        del grid
        pa.default_memory_pool().release_unused()
        yield Read(Private(table) if table else None, obstacle, rows, memory)


def _memory_to_fit(frame: pd.DataFrame) -> int:
    """As measured: the table and its way to a worker, then ten copies of the columns in use."""
    in_use = 8 * len(frame) * min(frame.shape[1], int(INPUTS.high) + 1)
    return 3 * int(frame.memory_usage().sum()) + 10 * in_use


def memory_to_read(content: bytes) -> int:
    """The most bytes that reading may take. The limit on cells bounds them."""
    is_packed = content.startswith(XLSX_SIGNATURE)
    return min(len(content) * (40 if is_packed else 12), 300 * 2**20)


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
        try:
            found = yield from self.steps()
            yield found.thinned(MOST_MARKERS)
        except core.InputError as refusal:
            yield refusal

    def steps(self) -> Generator[Step | None, None, core.Analysis]:
        frame = _frame(self.table)
        roles = choose_roles(frame, self.target, self.inputs, self.keep_codes)
        # An input that has since become the target is no longer one.
        roles = replace(roles, inputs=[name for name in roles.inputs if name != roles.target])
        yield roles
        sample = prepare(frame, roles, self.log_target, self.without_rows, self.keep_codes)
        yield replace(sample)  # a copy, on which the fitting caches no arrays
        return (yield from analyse_in_steps(sample, self.seed, self.max_units))


@dataclass(frozen=True)
class Resampling:
    """The k̂ of each bootstrap sample."""

    analysing: Analysing

    def run(self) -> Iterator[int | None]:
        found = yield from noting(self.analysing.steps(), None)  # the page kept only some rows
        yield from found.bootstrap_in_steps(REPLICATES, self.analysing.seed)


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
