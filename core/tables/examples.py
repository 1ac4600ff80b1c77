"""From a table to examples that a network can learn from."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ..limits import InputError, check_choice
from .cells import quoted
from .limits import MAX_CATEGORIES
from .reader import column_type

SAMPLE_TABLES = ("motorcycle", "weight_loss", "iris")


def sample_table(name: str) -> Path:
    """The path of a table that comes with the package."""
    check_choice("name", name, SAMPLE_TABLES)
    return Path(__file__).parents[1] / "data" / f"{name}.csv"


def table_examples(table: pd.DataFrame, inputs: Sequence[str], target: str) -> pd.DataFrame:
    """The complete rows, under their labels in `table`: the inputs as numbers, then the target.

    Dates become days since the earliest. A text input becomes a 0/1 column for each of its values
    but the first. A text target stays text.
    """
    if isinstance(inputs, str) or not len(inputs):
        raise InputError("inputs must be a list of at least one column name.")
    names = [*inputs, target]
    for name in names:
        if name not in table.columns:
            raise InputError(f"The table has no column {name!r}.")
    if len(set(names)) < len(names):
        raise InputError("inputs and target must all be different columns.")
    complete = table[names].dropna()
    if complete.empty:
        raise InputError("No row has all the inputs and the target filled in.")
    columns = [_encode(complete[name], is_input=name != target) for name in names]
    examples = pd.concat(columns, axis="columns")
    if not examples.columns.is_unique:
        repeated = examples.columns[examples.columns.duplicated()][0]
        raise InputError(f"Rename column {quoted(repeated)}: a derived column needs that name.")
    return examples


def _encode(column: "pd.Series[Any]", is_input: bool) -> pd.DataFrame:
    name = str(column.name)
    if (first := column.min()) == column.max():
        raise InputError(f"Column {quoted(name)} has the same value in every row used.")
    if column_type(column) == "number":
        return column.astype(float).to_frame()
    if column_type(column) == "date":
        days = (column - first) / pd.Timedelta(days=1)
        return pd.DataFrame({f"{name} (days since {first:%Y-%m-%d})": days})
    if (count := column.nunique()) > MAX_CATEGORIES:
        raise InputError(
            f"Column {quoted(name)} is text with {count:,} different values; "
            f"at most {MAX_CATEGORIES} can serve as categories."
        )
    if not is_input:
        return column.to_frame()
    return pd.get_dummies(column, prefix=name, prefix_sep=" = ", drop_first=True, dtype=float)
