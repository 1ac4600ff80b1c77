"""The rows and columns of a raw table that are to be fitted, as numbers."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Array
from ..coding import Coding, check_cells
from ..limits import InputError, quoted
from ..selection.limits import VALUE
from .missing_codes import missing_codes
from .roles import MOST_INPUTS, Roles, default_roles, default_target
from .words import with_reasons


@dataclass(frozen=True, eq=False)
class Sample:
    """`examples` holds the complete rows under their labels: the coded inputs, then the target."""

    roles: Roles
    coding: Coding
    examples: pd.DataFrame
    incomplete: list[Hashable]  # the labels of the other rows
    without_rows: tuple[Hashable, ...]  # those that the user left out
    codes: dict[str, dict[float, int]]  # by column, how many cells hold each code for “missing”

    @cached_property
    def x(self) -> Array:
        return np.ascontiguousarray(self.examples.iloc[:, :-1], dtype=float)

    @cached_property
    def y(self) -> Array:
        values, target = self.examples.iloc[:, -1], self.coding.target
        return target.numbers(values) if target.categories else values.to_numpy(float)

    @property
    def owners(self) -> list[str]:
        """The table's column that each column of `x` comes from."""
        return [column.name for column in self.coding.inputs for _ in column.coded_names]


def choose_roles(
    table: pd.DataFrame, target: str | None, inputs: Sequence[str] | None, keep_codes: bool = False
) -> Roles:
    """The target and inputs given, with the defaults in place of None."""
    if not isinstance(table, pd.DataFrame):
        raise InputError(f"table must be a DataFrame, not {type(table).__name__}.")
    table = table.rename(columns=str)
    if table.empty:
        raise InputError("The table is empty.")
    if table.columns.has_duplicates:
        name = table.columns[table.columns.duplicated()][0]
        raise InputError(f"The table has several columns named {quoted(name)}.")
    if isinstance(inputs, str):
        raise InputError("inputs must be a list of column names, or None.")
    for name in table.columns:  # a default is chosen among all the columns
        if target is None or inputs is None or name == str(target):
            check_cells(table[name])
    target = default_target(table) if target is None else str(target)
    if target not in table:
        raise InputError(f"The table has no column {target!r}.")
    if inputs is not None:
        return Roles(target, [str(name) for name in inputs], {})
    for name in [] if keep_codes else table.columns:
        if codes := missing_codes(table[name]):
            table[name] = table[name].mask(table[name].isin(codes))
    return default_roles(table.reset_index(drop=True), target)


def prepare(
    table: pd.DataFrame,
    roles: Roles,
    log_target: bool = False,
    without_rows: Collection[Hashable] = (),
    keep_codes: bool = False,
) -> Sample:
    table = table.rename(columns=str)
    if not pd.api.types.is_list_like(without_rows):
        raise InputError(f"without_rows must be a list of row labels, not {without_rows!r}.")
    if unknown := [row for row in without_rows if row not in table.index]:
        raise InputError(f"without_rows names row {unknown[0]!r}, which the table does not have.")
    if table[roles.target].nunique() < 2:
        raise InputError(f"The target {quoted(roles.target)} does not vary: nothing to explain.")
    if not roles.inputs:
        passed = f" Not taken: {with_reasons(roles.left_out)}." if roles.left_out else ""
        raise InputError(f"At least one input is needed.{passed}")
    used = [name for name in (*roles.inputs, roles.target) if name in table and not keep_codes]
    codes = {name: found for name in used if (found := missing_codes(table[name]))}
    table = table.drop(index=list(without_rows))
    coding = Coding.of(table, roles.inputs, roles.target, codes, log_target)
    examples = coding.examples(table)
    counts = {name: {c: int((table[name] == c).sum()) for c in codes[name]} for name in codes}
    incomplete = list(table.index[~table.index.isin(examples.index)])
    return Sample(roles, coding, examples, incomplete, tuple(without_rows), counts)


def check_analysable(sample: Sample) -> None:
    """Refuse a sample that a network could learn from, but whose size cannot be chosen."""
    target, (n, d) = sample.coding.target, sample.x.shape
    if len(target.categories) > 2:
        raise InputError(
            f"The target {quoted(target.name)} is text with {len(target.categories)} classes. "
            "Choosing the number of units needs a target of numbers, or of two classes."
        )
    if d > MOST_INPUTS:
        raise InputError(
            f"With a column for each category these are {d} inputs, and the selection takes at "
            f"most {MOST_INPUTS}."
        )
    for name, values in zip(sample.examples.columns, [*sample.x.T, sample.y], strict=True):
        VALUE.check(f"Each value of {quoted(name)}", float(np.abs(values).max()))
    if n < d + 5:
        raise InputError(
            f"Too few rows: {d} input{'s need' if d > 1 else ' needs'} at least {d + 5} complete "
            f"rows, and the table has {n}."
        )
